import { SAGA_ACTOR } from '../../cases/cases';
import { chart } from '../../ledger/chart';
import { buildJournal, credit, debit, type Journal, mirrorEntries } from '../../ledger/journal';
import { journalKey } from '../../ledger/stored-journal';
import type { PartnerFee } from '../../partners/balance-port';
import { derivedId } from '../../store/ids';
import { AGAIN, retry } from '../../store/retry';
import { dayOf } from '../../time/dates';
import { tableNameOf } from '../../transfer/program';
import { commitDated } from '../dated';
import { sizeOf } from '../sides';
import type { Float } from './records';

// A dated journal takes two of a transaction's 100 actions.
const FEES_AT_ONCE = 40;
const LOOKED_UP_AT_ONCE = 1_000;

/** From the fee's own id alone, so that two partners on one wallet book it once. */
export function feeJournalId({ id }: PartnerFee): string {
  return `${derivedId('fee', id)}:rail_fee`;
}

/** Books each fee that is not booked yet, on its own day and under its transfer's corridor. */
export async function bookFees(float: Float, fees: readonly PartnerFee[]): Promise<void> {
  for (let start = 0; start < fees.length; start += LOOKED_UP_AT_ONCE) {
    const some = await unbooked(float, fees.slice(start, start + LOOKED_UP_AT_ONCE));
    const transfers = await float.service.sagas.findMany(some.flatMap(({ transferId }) => transferId ?? []));
    const corridors = new Map(transfers.map((each) => [each?.record.id, each?.terms.corridor]));
    const groups = new Map<string, { corridor?: string; fees: PartnerFee[] }>();
    for (const fee of some) {
      const corridor = corridors.get(fee.transferId);
      const name = `${dayOf(fee.at)} ${corridor}`;
      const group = groups.get(name) ?? { corridor, fees: [] };
      group.fees.push(corridor ? fee : { ...fee, transferId: undefined });
      groups.set(name, group);
    }
    for (const group of groups.values()) {
      while (group.fees.length > 0)
        await bookTogether(float, group.fees.splice(0, FEES_AT_ONCE), group.corridor);
    }
  }
}

async function bookTogether(float: Float, fees: readonly PartnerFee[], group?: string): Promise<void> {
  const { store, ledger } = float.service;
  // Another run may book some of them first.
  await retry(store.clock, `The fees of ${float.account}`, async (attempt) => {
    const left = attempt === 1 ? fees : await unbooked(float, fees);
    if (!left[0]) return;
    const journals = left.map((fee) => feeJournal(float.account, fee));
    const { kind } = await commitDated(store, journals, dayOf(left[0].at), (dated) =>
      store.commit(() => ledger.writes(dated, { group })),
    );
    return kind === 'committed' ? undefined : AGAIN;
  });
}

async function unbooked({ service }: Float, fees: readonly PartnerFee[]): Promise<PartnerFee[]> {
  const distinct = [...new Map(fees.map((fee) => [fee.id, fee])).values()];
  const journals = service.store.table(tableNameOf(service.setup, 'journals'));
  const booked = await journals.getMany(distinct.map((fee) => journalKey(feeJournalId(fee))));
  return distinct.filter((_, index) => !booked[index]);
}

function feeJournal(account: string, fee: PartnerFee): Journal {
  const amount = { ...fee.amount, amountMinor: sizeOf(fee.amount.amountMinor) };
  const entries = [debit(chart.railFee(amount.currency), amount), credit(account, amount)];
  const isRefund = fee.amount.amountMinor < 0n;
  return buildJournal({
    id: feeJournalId(fee),
    kind: 'rail_fee',
    transferId: fee.transferId ?? null,
    description: isRefund ? "The partner's fee, given back" : "The partner's fee",
    actor: SAGA_ACTOR,
    entries: isRefund ? mirrorEntries(entries) : entries,
  });
}
