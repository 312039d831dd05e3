import type { JournalJson } from '../ledger/stored-journal';
import { BY_OWNER } from '../store/layout';
import { listAll, positionOf } from '../store/listing';
import type { Item } from '../store/write';
import { isoTime } from '../time/dates';
import type { AccountService } from './service';

// A movement is dated when it is checked, and its journal when it commits, within one invocation.
const MAX_POSTING_DELAY_MS = 60_000;

/** Index keys that list a deposit's or a withdrawal's marker under its account. */
export function movementListKeys(accountId: string, createdAt: number, journalId: string): Item {
  return { ownerKey: partitionOf(accountId), position: positionOf(createdAt, journalId) };
}

/** The bank's references of the movements among these journals, by journal id. */
export async function movementReferences(
  { state }: AccountService,
  accountId: string,
  journals: readonly JournalJson[],
): Promise<Map<string, string>> {
  const times = journals
    .filter(({ kind }) => kind === 'deposit' || kind === 'withdrawal')
    .map(({ postedAt }) => Date.parse(postedAt));
  const references = new Map<string, string>();
  if (times.length === 0) return references;
  const markers = listAll<{ movement: { id: string; reference: string } }>(state, {
    index: BY_OWNER,
    partitions: [partitionOf(accountId)],
    from: isoTime(Math.min(...times) - MAX_POSTING_DELAY_MS),
    to: isoTime(Math.max(...times) + 1),
  });
  for await (const { movement } of markers) references.set(movement.id, movement.reference);
  return references;
}

function partitionOf(accountId: string): string {
  return `movements#${accountId}`;
}
