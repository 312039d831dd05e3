import type { Case } from '../cases/cases';
import type { MoneyJson } from '../money/amount';
import { derivedId } from '../store/ids';
import { Refusal } from '../store/request';
import { inPartition } from '../store/table';
import type { Key, Write } from '../store/write';
import type { Service } from '../transfer/service';
import { statementIdOf } from './identity';
import { RECONCILIATION_KEYS } from './layout';
import type { DayPart } from './statement';

// For each account and day, the statements that bear on whether one of its entries has been seen before.

export interface BankDay {
  /** Statements that the balances show to hold another part of the day, and so other entries. */
  readonly apart: ReadonlySet<string>;
  /** Statements for whose lines of that day format 1 opened cases. */
  readonly former: readonly string[];
}

interface Place {
  readonly account: string;
  readonly currency: string;
  readonly day?: string;
}

interface Listed extends Key, Partial<DayPart> {
  readonly statementId: string;
}

const PROGRESS: Key = { pk: `${RECONCILIATION_KEYS.statement}former-cases`, sk: 'progress' };
const CASES_PER_PAGE = 200;
const WALK_MS = 15_000;

export function dayPartWrite({ state }: Service, place: Place, statementId: string, part: DayPart): Write {
  return state.put<Listed>({
    pk: partitionOf({ ...place, day: part.day }),
    sk: statementId,
    statementId,
    ...part,
  });
}

export async function readBankDay({ state }: Service, place: Place, statementId: string): Promise<BankDay> {
  const listed = await state.query<Listed>({ key: inPartition(partitionOf(place)) });
  // A part that leaves the balance as it was could lie anywhere in the day.
  const parts = listed.filter(({ from, to }) => from !== to);
  const own = parts.find((part) => part.statementId === statementId);
  const others = parts.filter(({ from, to }) => from !== own?.from && to !== own?.to);
  const chain = (start: 'from' | 'to', end: 'from' | 'to'): string[] => {
    const reached = new Set(own && [own]);
    for (const part of reached) for (const next of others) if (next[start] === part[end]) reached.add(next);
    return [...reached].slice(1).map((part) => part.statementId);
  };
  return {
    apart: new Set([...chain('from', 'to'), ...chain('to', 'from')]),
    former: listed.filter(({ day }) => day === undefined).map((each) => each.statementId),
  };
}

/**
 * Format 1 named a line's case after its statement, and kept no list of statements. So the first import walks the
 * cases once and lists their statements by day. Without that, an overlapping statement would open them all again.
 */
export async function listFormerStatements(service: Service): Promise<void> {
  const { state, store, sagas } = service;
  const until = store.clock.now() + WALK_MS;
  let progress = (await state.get<{ after?: string; isDone?: boolean }>(PROGRESS)) ?? {};
  while (!progress.isDone) {
    if (store.clock.now() > until) {
      const detail =
        'The first import after an upgrade reads every earlier case, and has more to read. Run it again.';
      throw new Refusal('unavailable', 'upgrade_in_progress', detail);
    }
    const { items, next } = await sagas.cases.list({}, { after: progress.after, limit: CASES_PER_PAGE });
    const listed = new Map(items.flatMap(formerStatementOf).map((each) => [each.pk + each.sk, each]));
    await Promise.all([...listed.values()].map((each) => store.commit(() => [state.put(each)])));
    const reached = (progress = { after: next, isDone: next === undefined });
    await store.commit(() => [state.put({ ...PROGRESS, ...reached })]);
  }
}

interface LineDetails {
  readonly statement: string;
  readonly account: string;
  readonly page: number;
  readonly entry?: number;
  readonly amount: MoneyJson;
  readonly bookedOn?: string;
  /** Only later formats give it. */
  readonly ledgerAccount?: string;
}

function formerStatementOf({ details }: Case): Listed[] {
  const { statement, account, page, entry, amount, bookedOn, ledgerAccount } =
    details as unknown as LineDetails;
  if (entry === undefined || ledgerAccount) return [];
  const statementId = statementIdOf({ account, currency: amount.currency, id: statement, page });
  const pk = partitionOf({ account, currency: amount.currency, day: bookedOn });
  return [{ pk, sk: `former#${statementId}`, statementId }];
}

function partitionOf({ account, currency, day = '' }: Place): string {
  return RECONCILIATION_KEYS.statement + derivedId('day', account, currency, day);
}
