import type { CommitOutcome, Store } from './store';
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

/**
 * Ties a request's idempotency key to the id of its result. The write goes first in the transaction that
 * carries the request out, and its condition fails if the key is taken.
 */
export type Claim = (resultId: string) => Write;

export function keyTaken(): Refusal {
  return new Refusal(
    'conflict',
    'idempotency_key_taken',
    'Another request took this key first. Send it again.',
  );
}

export interface RequestCommit {
  readonly resultId: string;
  readonly claim?: Claim;
  readonly writes: () => readonly Write[];
  /** What to throw for each name that the writes may refuse with. */
  readonly refusals?: Readonly<Record<string, () => Refusal>>;
}

/** Commits a request's writes together with its claim, or throws why not. */
export async function commitRequest(
  store: Store,
  { resultId, claim, writes, refusals }: RequestCommit,
): Promise<void> {
  const outcome: CommitOutcome = await store.commit(
    () => [...(claim ? [claim(resultId)] : []), ...writes()],
    resultId,
  );
  if (outcome.kind === 'committed') return;
  if (claim && outcome.index === 0) throw keyTaken();
  throw (
    refusals?.[outcome.refusal ?? '']?.() ??
    new Error(`Write ${outcome.index} of ${resultId} failed its condition.`)
  );
}
