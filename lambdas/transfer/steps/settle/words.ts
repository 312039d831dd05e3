import { formatMoney } from '../../../money/amount';
import { stepOf } from '../../../saga/record';
import { isInEffect, isUnresolved } from '../../../saga/rules';
import { settledAmount } from '../../journals';
import { inTransit, type StepWords } from '../step';
import { PAUSE_WAIT } from './handler';

export const settleWords: StepWords = {
  waiting({ record }, wait) {
    if (record.direction === 'unwinding') {
      return {
        reason: 'refund',
        message:
          'The beneficiary will not be paid, and the refund follows once the money is back from abroad. ' +
          'If it is not back by the deadline, our staff take it up.',
      };
    }
    if (wait === PAUSE_WAIT) {
      return {
        reason: 'corridor_paused',
        message:
          'Transfers on this route are paused, and this one goes on when the route reopens. ' +
          'If it is still paused at the deadline, the transfer is refunded in full.',
      };
    }
    return {
      reason: 'settlement',
      message:
        'The money is being moved abroad, and the beneficiary is paid next. ' +
        'If it has not arrived by the deadline, we call it back and refund the transfer.',
    };
  },

  whereabouts({ record, terms }) {
    const settle = stepOf(record, 'settle');
    if (!isUnresolved(settle) && !isInEffect(settle)) return undefined;
    const amount = formatMoney(settledAmount(terms));
    if (isUnresolved(settle)) {
      const message = 'The settlement was sent, and the chain has given no final answer.';
      return { place: 'settlement', amount, message, isUncertain: true };
    }
    if (record.direction === 'forward') return inTransit(record, terms.receive);
    return {
      place: 'settlement',
      amount,
      message: 'The settlement partner must give it back before the sender is refunded.',
    };
  },
};
