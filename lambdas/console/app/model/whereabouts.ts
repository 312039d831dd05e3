import type { Journal, Money, Transfer } from 'counterpost/client';
import { inWords } from './amounts';
import { entriesOf, netOf, settledAmount, standing } from './journals';
import { stepsOf } from './steps';

export type Place = 'sender' | 'transit' | 'settlement' | 'rail' | 'beneficiary';

export interface Whereabouts {
  readonly place: Place;
  /** Absent if none was ever taken from the sender, who may not even have had it. */
  readonly money?: Money;
  readonly sentence: string;
  /** A partner may have moved it on without saying so. */
  readonly isUncertain?: boolean;
}

const RESIDUES: readonly (readonly [prefix: string, says: (money: string) => string])[] = [
  ['asset.receivable.payout.', (money) => `The beneficiary was paid as well, and owes ${money} back.`],
  ['asset.receivable.settlement.', (money) => `The settlement partner still owes ${money}.`],
  ['expense.write_off.', (money) => `${money} was written off.`],
  ['expense.return_shortfall.', (money) => `The return came back ${money} short.`],
  ['expense.network_fee.', (money) => `Gas of ${money} stays spent.`],
];

/** Where the sender's money is. The journals say whether it is in transit, and the steps with whom. */
export function whereaboutsOf(transfer: Transfer, journals: readonly Journal[]): Whereabouts {
  const held = netOf(entriesOf(journals)).find(({ account }) => account.startsWith('liability.in_transit.'));
  if (held) return inTransit(transfer, journals, { amount: held.amount, currency: held.currency });
  if (standing(journals).some(({ kind }) => kind === 'payout'))
    return { place: 'beneficiary', money: transfer.receive, sentence: 'The beneficiary has been paid.' };
  if (!journals.some(({ kind }) => kind === 'reserve'))
    return { place: 'sender', sentence: "Nothing has left the sender's account." };
  return {
    place: 'sender',
    money: transfer.send,
    sentence: "It is back in the sender's account, fees included.",
  };
}

function inTransit(transfer: Transfer, journals: readonly Journal[], held: Money): Whereabouts {
  const { settle, payout } = stepsOf(transfer);
  const [money, settled] = [transfer.receive, settledAmount(journals) ?? held];
  if (payout.stands)
    return { place: 'beneficiary', money, sentence: 'The rail has paid. Its journal is not posted yet.' };
  if (payout.isUnresolved && !transfer.failure)
    return { place: 'rail', money, sentence: 'The payout was sent, and the rail has yet to confirm it.' };
  if (payout.isUnresolved) {
    const sentence = 'The rail has not said whether it paid. The sender is not refunded until that is known.';
    return { place: 'rail', money, sentence, isUncertain: true };
  }
  if (settle.isUnresolved) {
    const sentence = 'The settlement was sent, and the chain has given no final answer.';
    return { place: 'settlement', money: settled, sentence, isUncertain: true };
  }
  if (settle.stands && transfer.failure) {
    const sentence = 'The settlement partner must give it back before the sender is refunded.';
    return { place: 'settlement', money: settled, sentence };
  }
  const sentence = `It is on our books, on its way ${transfer.failure ? 'back to the sender' : 'to the beneficiary'}.`;
  return { place: 'transit', money: held, sentence };
}

/** What the transfer has cost, or left owing, beside the sender's money. */
export function residuesOf(journals: readonly Journal[]): string[] {
  const debits = netOf(entriesOf(journals)).filter(({ direction }) => direction === 'debit');
  return RESIDUES.flatMap(([prefix, says]) =>
    debits.filter(({ account }) => account.startsWith(prefix)).map((entry) => says(inWords(entry))),
  );
}
