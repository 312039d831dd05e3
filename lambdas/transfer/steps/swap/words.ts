import { formatMoney } from '../../../money/amount';
import { stepOf } from '../../../saga/record';
import { isInEffect } from '../../../saga/rules';
import { settledAmount } from '../../journals';
import { inTransit, type StepWords } from '../step';

export const swapWords: StepWords = {
  whereabouts: ({ record, terms }) =>
    isInEffect(stepOf(record, 'swap')) ? inTransit(record, formatMoney(settledAmount(terms))) : undefined,
};
