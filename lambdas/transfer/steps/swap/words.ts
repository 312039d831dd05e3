import { formatMoney } from '../../../money/amount';
import { stepOf } from '../../../saga/record';
import { isInEffect } from '../../../saga/rules';
import { settledAmount } from '../../journals';
import { inTransit, type StepWords } from '../step';

export const swapWords: StepWords = {
  waiting: () => ({
    reason: 'float',
    message:
      'We are topping up the funds from which this transfer is paid, and it goes on as soon as they are there. ' +
      'If they are not there by the deadline, the transfer is refunded in full.',
  }),

  whereabouts: ({ record, terms }) =>
    isInEffect(stepOf(record, 'swap'))
      ? inTransit(record, terms.exchange ? formatMoney(settledAmount(terms)) : terms.receive)
      : undefined,
};
