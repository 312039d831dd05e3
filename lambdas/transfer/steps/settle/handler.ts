import type { Journal } from '../../../ledger/journal';
import type { Settlement, SettlementRequest, StatusAnswer, WithFees } from '../../../partners/ports';
import type { CompensatableAction, PartnerAnswer } from '../../../saga/handlers';
import { type Books, partnerTiming, posting, reversal } from '../../books';
import { settledAmount } from '../../journals';
import { isPaused } from '../../../pricing/pauses';
import { partnerRequest, type Transfer, type TransferTerms } from '../../terms';
import type { SettleCaseReason } from './cases';
import { networkFeeJournal, receivableJournal, settleJournal } from './journals';

export const PAUSE_WAIT = 'paused';

export function settleHandler(books: Books): CompensatableAction<TransferTerms> {
  const partner = ({ terms }: Transfer): Settlement =>
    books.adapters.get('settlement', terms.settlement ?? '');
  const request = (transfer: Transfer): SettlementRequest => ({
    ...partnerRequest(transfer, 'settle'),
    amount: settledAmount(transfer.terms),
  });

  return {
    partner: (terms) => partnerTiming(books, terms.settlement),

    async before({ terms }) {
      if (await isPaused(books.sagas.table, terms.corridor)) return { kind: 'pending', wait: PAUSE_WAIT };
      return terms.exchange ? undefined : { kind: 'skipped' };
    },

    send: async (transfer) => withJournals(books, transfer, await partner(transfer).send(request(transfer))),
    status: async (transfer) =>
      withJournals(books, transfer, await partner(transfer).status(request(transfer))),
    recall: async (transfer) =>
      withJournals(books, transfer, await partner(transfer).recall(request(transfer))),

    // A chain transaction cannot be reversed: the mirror records that the partner paid back. Gas stays spent.
    async compensate(transfer) {
      const { kind } = await partner(transfer).recover(request(transfer));
      if (kind === 'pending') return { kind };
      const owed = kind === 'promised' ? [receivableJournal(transfer)] : [];
      return {
        kind: 'undone',
        writes: posting(books, transfer, async () => [await reversal(books, transfer, 'settle'), ...owed]),
        leaves: kind === 'promised' ? { reason: 'recovery_open' satisfies SettleCaseReason } : undefined,
      };
    },
  };
}

/** Adds its journals to a final answer. Rule 10: gas is booked even if the answer itself comes too late. */
function withJournals<Answer extends StatusAnswer>(
  books: Books,
  transfer: Transfer,
  answer: WithFees<Answer>,
): Answer & PartnerAnswer {
  if (answer.kind !== 'done' && answer.kind !== 'refused') return answer;
  const { ledger } = books;
  const gas = (answer.networkFees ?? [])
    .filter(({ fee }) => fee.amountMinor > 0n)
    .map((fee) => networkFeeJournal(transfer, fee));
  const unbookedGas = async (): Promise<Journal[]> => {
    const posted = await Promise.all(gas.map(({ id }) => ledger.get(id)));
    return gas.filter((_, index) => !posted[index]);
  };
  const settled = answer.kind === 'done' ? [settleJournal(transfer)] : [];
  return {
    ...answer,
    writes: posting(books, transfer, async () => [...settled, ...(await unbookedGas())]),
    async ifUnrecorded() {
      const options = { group: transfer.terms.corridor, sequence: transfer.record.version + 1 };
      for (const journal of await unbookedGas()) await ledger.post(journal, options);
    },
  };
}
