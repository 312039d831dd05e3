import { chart } from '../../lambdas/ledger/chart';
import { buildJournal, credit, debit, type Journal } from '../../lambdas/ledger/journal';
import type { StoredJournal } from '../../lambdas/ledger/stored-journal';
import { newId } from '../../lambdas/store/ids';
import type { Api } from '../api/world';

export const journalsTable = ({ service, setup }: Api) => service.store.table(setup.tables!.journals);

export function treasuryJournal(changes: Partial<Journal> = {}, amountMinor = 700n) {
  const money = { amountMinor, currency: 'EUR' };
  return buildJournal({
    id: `${newId('jr')}:manual`,
    kind: 'manual',
    transferId: null,
    description: 'Capital',
    actor: 'ops-ada',
    entries: [debit(chart.bankFloat('EUR'), money), credit(chart.capital('EUR'), money)],
    ...changes,
  });
}

/** With its totals, and with nothing that would put it in the index by day. */
export async function postAsReleased(
  { service }: { service: Pick<Api['service'], 'store' | 'ledger'> },
  journal = treasuryJournal(),
) {
  const writes = service.ledger.writes([journal]);
  const item = writes[0]!.action.Put!.Item as Partial<Record<keyof StoredJournal, unknown>>;
  delete item.dayKey;
  delete item.position;
  await service.store.commit(() => writes);
  return journal.id;
}

/** Many small journals at the clock's time, in few requests. */
export async function postMany({ service }: Api, count: number) {
  for (let posted = 0; posted < count; posted += 50) {
    const journals = Array.from({ length: Math.min(50, count - posted) }, () => treasuryJournal());
    await service.store.commit(() => service.ledger.writes(journals));
  }
}

export async function sealAt(api: Api, time: string) {
  api.clock.set(time);
  await api.seal();
}
