import { AGAIN, retry } from '../store/retry';
import { addDays, dayOf, isoTime } from '../time/dates';
import { type BankAccount, lastCommonDay, readBankAccount } from './bank-balances';
import { compare } from './compare';
import type { Float } from './float';
import { acceptedGaps, caseChange, withoutGaps } from './mismatch';
import { type FeesBooked, lackOfStatements, type Outside, readOutside } from './outside';
import { dayRecords, dayRecordWrite, lastCaseOf, progressOf, progressWrite } from './records';

export interface Run {
  /** A UTC day to reconcile, beside the latest. */
  readonly day?: string;
  /** For a float with no bank account, the latest is the end of yesterday, in place of the present. */
  readonly isScheduled?: boolean;
  /** The time at which to give up with `OutOfTime`. */
  readonly until?: number;
}

const MAX_ATTEMPTS = 4;
const MAX_DAYS_REDONE = 10;
// Journals, cases and transfers are listed from indexes, which lag by well under this.
const INDEX_LAG_MS = 2_000;

/** Reconciles a float and keeps its case up to date. It says why `day` could not be reconciled, if it could not. */
export async function reconcileFloat(float: Float, run: Run = {}): Promise<string | undefined> {
  const { store } = float.service;
  return retry(
    store.clock,
    `The reconciliation of ${float.account}`,
    async () => {
      const outcome = await tryOnce(float, run);
      if (outcome) return outcome.lack;
      return AGAIN;
    },
    MAX_ATTEMPTS,
  );
}

/** Keeps the cause of a failed run where an operator sees it. */
export async function noteProblem({ service, account }: Float, problem: string): Promise<void> {
  const triedAt = isoTime(service.store.clock.now());
  const progress = await progressOf(service, account);
  await service.store.commit(() => [progressWrite(service, account, { ...progress, triedAt, problem })]);
}

async function tryOnce(float: Float, run: Run): Promise<{ lack?: string } | undefined> {
  const { service, account } = float;
  const { store, state } = service;
  const triedAt = isoTime(store.clock.now());
  const progress = await progressOf(service, account);
  const last = await lastCaseOf(service, progress);
  const accepted = acceptedGaps(progress, last);
  const banks = await Promise.all(float.bankAccounts.map((name) => readBankAccount(state, name, account)));
  const { days, lack, problem } = await daysOf(float, banks, run);

  let feesBooked: FeesBooked = progress.feesBooked ?? {};
  const byDay = new Map<string, Outside>();
  for (const day of days) {
    const read = await readOutside(float, banks, day, feesBooked);
    feesBooked = read.feesBooked;
    byDay.set(dayOf(read.outside.cut), { ...read.outside, gaps: withoutGaps(read.outside.gaps, accepted) });
  }
  const outsides = [...byDay.values()].sort((a, b) => a.cut - b.cut);
  let records = await compare(float, outsides, run.until);
  if (records.at(-1)?.reconciliation.status === 'mismatch' && last?.status !== 'open') {
    await store.clock.sleep(INDEX_LAG_MS);
    records = await compare(float, outsides, run.until);
  }

  const [stored] = await dayRecords(service, account, { limit: 1 });
  const newest = records.at(-1)?.reconciliation;
  const isLatest = newest && newest.asOf >= (stored?.reconciliation.asOf ?? '');
  const { caseId, writes } = isLatest
    ? await caseChange(float, newest, progress, last)
    : { caseId: last?.id, writes: [] };
  const kept = records.filter(
    ({ reconciliation: { day, asOf } }) =>
      day !== stored?.reconciliation.day || asOf >= stored.reconciliation.asOf,
  );
  const { kind } = await store.commit(() => [
    progressWrite(service, account, {
      ...progress,
      triedAt,
      problem,
      caseId,
      feesBooked,
      acceptedGaps: accepted,
    }),
    ...kept.map((record) => dayRecordWrite(service, record)),
    ...writes,
  ]);
  return kind === 'committed' ? { lack } : undefined;
}

async function daysOf(
  float: Float,
  banks: readonly BankAccount[],
  { day, isScheduled }: Run,
): Promise<{ days: string[]; lack?: string; problem?: string }> {
  const { service, account } = float;
  const today = dayOf(service.store.clock.now());
  if (banks.length === 0)
    return { days: [...new Set([day ?? [], isScheduled ? addDays(today, -1) : today].flat())] };

  const latest = lastCommonDay(banks, today);
  const lackOn = (each: string): string | undefined => lackOfStatements(float, banks, each);
  // A statement that comes late may explain the days after it, and a journal those before it.
  const recent =
    float.partners.length > 0 ? [] : await dayRecords(service, account, { limit: MAX_DAYS_REDONE });
  const firstGood = recent.findIndex(({ reconciliation }) => reconciliation.status === 'reconciled');
  const redone = recent
    .filter(
      ({ reconciliation }, at) =>
        reconciliation.status !== 'reconciled' &&
        (firstGood < 0 || at < firstGood || (day && reconciliation.day > day)),
    )
    .map(({ reconciliation }) => reconciliation.day);
  const wanted = [...new Set([day ?? [], redone, latest ?? []].flat())].sort();
  return {
    days: wanted.filter((each) => !lackOn(each)),
    lack: day && lackOn(day),
    problem: lackOn(latest ?? day ?? today),
  };
}
