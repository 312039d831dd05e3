import type { Store } from './store';
import { commitWork, type UnitOfWork } from './unit-of-work';
import type { Write } from './write';

export type RefusalKind = 'invalid' | 'not_found' | 'conflict' | 'impossible' | 'unavailable';

/** A request that will not be carried out, with nothing written. The message names the cause and the remedy. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

export const KEY_TAKEN = 'idempotency_key_taken';

export function keyTaken(): Refusal {
  return new Refusal('conflict', KEY_TAKEN, 'Another request took this key first. Send it again.');
}

export interface RequestCommit {
  readonly resultId: string;
  readonly work?: UnitOfWork;
  readonly writes: () => readonly Write[];
  /** What to throw for each name that the writes may refuse with. */
  readonly refusals?: Readonly<Record<string, () => Refusal>>;
}

/** Commits a request's writes together with its unit of work, or throws why not. */
export async function commitRequest(
  store: Store,
  { resultId, work, writes, refusals }: RequestCommit,
): Promise<void> {
  const outcome = await commitWork(store, work, resultId, writes);
  if (outcome.kind === 'committed') return;
  throw (
    refusals?.[outcome.refusal ?? '']?.() ??
    new Error(`Write ${outcome.index} of ${resultId} failed its condition.`)
  );
}
