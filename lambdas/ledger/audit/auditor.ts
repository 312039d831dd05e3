import { type JobHandler, jobHandler, type Turn, type TurnEnd } from '../../jobs/run';
import { METRICS } from '../../telemetry/names';
import { logger, recordMetric } from '../../telemetry/telemetry';
import { addDays, MINUTE_MS, monthOfDay } from '../../time/dates';
import { postedTotals } from '../day-totals';
import { dayOfJournal } from '../journal-day';
import { JournalList } from '../journal-list';
import { firstOpenDay, readMonthLock } from '../month-lock';
import { AUDIT_JOB } from '../seals/names';
import type { LedgerTables } from '../seals/read-day';
import { openSealing } from '../seals/sealer';
import type { Seals } from '../seals/seals';
import { journalKey, type JournalJson, type StoredJournal, toJson } from '../stored-journal';
import { netsIn, storedNets, sumOf } from '../totals';
import { type DayAudit, dayAuditsFrom, dayAuditWrite, isOutdated } from './day-audits';
import { Fold, totalDifferences } from './fold';
import { type PartialDigests, SealCheck } from './seal-check';

interface Auditing extends LedgerTables {
  readonly seals: Pick<Seals, 'days' | 'list'>;
  readonly journalsPerPage?: number;
}

/** A day's audit that is under way. */
interface Progress extends Omit<DayAudit, 'auditedAt'> {
  readonly after?: string;
  readonly digests?: PartialDigests;
}

/** Without `progress`, the run has finished `day`. */
type AuditTurn = Turn<{ readonly day: string; readonly progress?: Progress }>;

const JOURNALS_PER_PAGE = 2_000;
const MAX_DIFFERENCES = 10;
// Less than the job's period, so that each hourly run tries a failed day again.
const RETRY_MS = 30 * MINUTE_MS;

export function auditorHandler(auditing: Auditing = openSealing()): JobHandler {
  return jobHandler(auditing, AUDIT_JOB, (turn: AuditTurn) => auditDays(auditing, turn));
}

/** Audits each sealed day of an open month that needs it, oldest first. */
async function auditDays(auditing: Auditing, turn: AuditTurn): Promise<TurnEnd> {
  const { store, state, seals } = auditing;
  const from = firstOpenDay(await readMonthLock(state));
  const audits = new Map((await dayAuditsFrom(state, from)).map((audit) => [audit.day, audit]));
  const { day: reached = '', progress } = turn.cursor ?? {};
  for (const day of await seals.days(from)) {
    const begun = progress?.day === day ? progress : undefined;
    if (!begun && (day <= reached || !isDue(audits.get(day), store.clock.now()))) continue;
    if (!turn.hasTime() || !(await auditDay(auditing, turn, begun ?? { day, nets: {}, differences: [] })))
      return 'more';
  }
  return 'done';
}

function isDue(audit: DayAudit | undefined, now: number): boolean {
  return (
    !audit || isOutdated(audit, now) || (audit.differences.length > 0 && now >= audit.auditedAt + RETRY_MS)
  );
}

/** False if the turn's time ran out first. */
async function auditDay(auditing: Auditing, turn: AuditTurn, begun: Progress): Promise<boolean> {
  const { store, state, journals, seals, journalsPerPage: limit = JOURNALS_PER_PAGE } = auditing;
  const { day } = begun;
  const period = { from: day, to: day };
  // The seal of the day before shows whether this one follows from it.
  const chain = await seals.list({ from: addDays(day, -1), to: day }, { limit: 2 });
  const check = new SealCheck(chain.items, period, begun.digests);
  const list = new JournalList(state, journals, { ...period, by: 'posted' });
  let progress = begun;
  for (;;) {
    const { items, next } = await list.page({ after: progress.after, limit });
    for (const journal of items) check.add(journal);
    progress = { ...(await folded(auditing, progress, items)), after: next, digests: check.partial };
    if (!next) break;
    await turn.save({ day, progress });
    if (!turn.hasTime()) return false;
  }

  const { nets } = progress;
  const stored = sumOf((await postedTotals(state, period)).map((totals) => totals.nets));
  const differences = [
    ...check.differences(),
    ...progress.differences,
    ...totalDifferences(stored, sumOf(Object.values(nets).map(netsIn)), `on ${day}`),
  ].slice(0, MAX_DIFFERENCES);
  if (differences.length > 0) {
    logger.error('A sealed day failed its audit', { day, differences });
    recordMetric(METRICS.journalsTampered, 1);
  }
  await turn.save({ day }, [dayAuditWrite(state, { day, auditedAt: store.clock.now(), nets, differences })]);
  return true;
}

async function folded(
  { journals }: Auditing,
  progress: Progress,
  page: readonly JournalJson[],
): Promise<Progress> {
  const fold = new Fold();
  const nets = { ...progress.nets };
  for (const journal of page) {
    const month = monthOfDay(dayOfJournal(journal));
    nets[month] = storedNets(sumOf([netsIn(nets[month] ?? {}), fold.add(journal, 'sure')]));
  }
  const found = await fold.differences(async (id) => {
    const stored = await journals.get<StoredJournal>(journalKey(id));
    return stored && toJson(stored);
  });
  return { ...progress, nets, differences: [...progress.differences, ...found].slice(0, MAX_DIFFERENCES) };
}
