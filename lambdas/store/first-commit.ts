import { AsyncLocalStorage } from 'node:async_hooks';
import pLimit, { type Limit } from 'p-limit';
import type { CommitOutcome, Write } from './write';

/** A write that joins a request's own transaction, such as its audit entry. */
export interface AddedWrite {
  /** `resultId` is the id of what the transaction makes, where it says. */
  readonly write: (resultId?: string) => Write;
  /** What the commit throws if this write's condition is the first to fail. */
  readonly refusal?: () => Error;
}

export type BuildWrites = () => readonly Write[] | Promise<readonly Write[]>;

interface Scope {
  readonly added: readonly AddedWrite[];
  readonly committed: Set<AddedWrite>;
  readonly oneAtATime: Limit;
}

const scopes = new AsyncLocalStorage<Scope | undefined>();

/** Adds a write to the first transaction that `work` commits, however deep in the code. None commits before it. */
export function withFirstCommit<T>(added: AddedWrite, work: () => Promise<T>): Promise<T> {
  const outer = scopes.getStore() ?? { added: [], committed: new Set<AddedWrite>(), oneAtATime: pLimit(1) };
  return scopes.run({ ...outer, added: [...outer.added, added] }, work);
}

/** For `Store.commit`. Added writes go last, so that the caller's own keep their indexes and refuse first. */
export async function commitWithAddedWrites(
  commit: (build: BuildWrites) => Promise<CommitOutcome>,
  build: BuildWrites,
  resultId?: string,
): Promise<CommitOutcome> {
  const scope = scopes.getStore();
  if (!scope) return commit(build);
  const carried = await scope.oneAtATime(async () => {
    const waiting = scope.added.filter((added) => !scope.committed.has(added));
    if (waiting.length === 0) return undefined;
    let own: readonly Write[] = [];
    // A dry run sends only checks, and must leave nothing behind.
    const joining = (): AddedWrite[] => (own.every(({ action }) => action.ConditionCheck) ? [] : waiting);
    const outcome = await commit(async () => {
      own = await scopes.run(undefined, build);
      return [...own, ...joining().map(({ write }) => write(resultId))];
    });
    if (outcome.kind === 'committed') joining().forEach((added) => scope.committed.add(added));
    else if (outcome.index >= own.length)
      throw waiting[outcome.index - own.length]?.refusal?.() ?? new Error('An added write was refused.');
    return outcome;
  });
  return carried ?? commit(build);
}
