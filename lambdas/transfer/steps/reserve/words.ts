import { formatMoney } from '../../../money/amount';
import { stepOf } from '../../../saga/record';
import { netAmount } from '../../journals';
import { inTransit, type StepWords } from '../step';

export const reserveWords: StepWords = {
  whereabouts({ record, terms }) {
    const { outcome, undo } = stepOf(record, 'reserve');
    if (outcome !== 'done') return undefined;
    if (!undo) return inTransit(record, formatMoney(netAmount(terms)));
    return {
      place: 'sender',
      amount: terms.send,
      message: "It is back in the sender's account, fees included.",
    };
  },
};
