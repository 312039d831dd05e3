import type { Case } from '../../cases/cases';
import { listPage } from '../../store/listing';
import { periodOfMonth } from '../../time/dates';
import { csv, type Piece, type Place, type Source } from './piece';

/** Those that were open at the month's end or at its close, whatever has become of them since. */
export async function openCasesFile({ service, month, close, limit }: Source, place?: Place): Promise<Piece> {
  const listing = { ...service.sagas.cases.listing({}), oldestFirst: true };
  const { items, next } = await listPage(service.state, listing, { after: place?.after, limit });
  const times = [`${periodOfMonth(month).to}T23:59:59.999Z`, close?.closedAt ?? ''];
  // A case that closes while they are listed is in the index twice for a moment.
  const rows = [...new Map(items.map((each) => [each.id, each])).values()].flatMap((each) => {
    const answers = times.map((time) => (wasOpen(each, time) ? 'yes' : 'no'));
    const transferId = (each.details.transferId as string | undefined) ?? each.sagaId;
    return answers.includes('yes') ? [[each.id, each.openedAt, each.reason, transferId, ...answers]] : [];
  });
  return {
    text: csv('case opened_at reason transfer open_at_month_end open_at_close', rows, place),
    next: next ? { after: next } : undefined,
  };
}

function wasOpen({ openedAt, status, history }: Case, time: string): boolean {
  return openedAt <= time && (status === 'open' || (history.at(-1)?.at ?? '') > time);
}
