import { hasJournalsByDay } from '../../migrations/003-journals-by-day.read';
import { requiredVariable } from '../../store/aws';
import { TABLE_VARIABLES } from '../../store/layout';
import { Store } from '../../store/store';
import { METRICS } from '../../telemetry/names';
import { logger, recordMetric } from '../../telemetry/telemetry';
import { addDays, dayOf, HOUR_MS, isoTime } from '../../time/dates';
import { postedTotals } from '../day-totals';
import { dayOfJournal } from '../journal-day';
import { JournalList } from '../journal-list';
import { CLOSING_DELAY_MS } from '../trial-balance';
import { SEALER_EVERY_MINUTES } from './names';
import { type LedgerTables, readAgain, readDay } from './read-day';
import { hashOf, type Seal } from './seal';
import { openSeals, type Seals } from './seals';

export interface Sealing extends LedgerTables {
  readonly seals: Pick<Seals, 'last' | 'add'>;
}

// The rest of the schedule's period is for the page that is under way.
const WORK_MS = (SEALER_EVERY_MINUTES - 1) * 60_000;
// A busy day is dear to read.
const RETRY_MS = HOUR_MS;

export function sealerHandler(): () => Promise<void> {
  let store: Store | undefined;
  return () => {
    store ??= new Store();
    const state = store.table(requiredVariable(TABLE_VARIABLES.state));
    const journals = store.table(requiredVariable(TABLE_VARIABLES.journals));
    return sealDays({ store, state, journals, seals: openSeals({}) });
  };
}

/** Seals each finished day in turn, for as long as one run may. The next run goes on from there. */
export async function sealDays(sealing: Sealing, workMs = WORK_MS): Promise<void> {
  const { clock } = sealing.store;
  const deadline = clock.now() + workMs;
  // The migration has an alarm of its own.
  if (!(await hasJournalsByDay(sealing.state))) return recordLag(0);

  // A day from this one on may still take a journal.
  const openDay = dayOf(clock.now() - CLOSING_DELAY_MS);
  let last = await sealing.seals.last();
  let day = last ? addDays(last.day, 1) : await firstDayBefore(sealing, openDay);
  while (day && day < openDay && clock.now() < deadline) {
    last = await sealDay(sealing, { day, previous: last?.hash ?? null, deadline });
    if (!last) break;
    day = addDays(day, 1);
  }
  recordLag(day ? clock.now() - Date.parse(addDays(day, 1)) : 0);
}

async function sealDay(
  sealing: Sealing,
  task: Pick<Seal, 'day' | 'previous'> & { deadline: number },
): Promise<Seal | undefined> {
  const { day, previous, deadline } = task;
  const { clock } = sealing.store;
  const reading = await readDay(sealing, day, deadline);
  if (reading.kind === 'later') return undefined;
  if (reading.kind === 'mismatch') {
    logger.error('A day was not sealed, since its journals do not match its totals', {
      day,
      accounts: reading.accounts,
    });
    await readAgain(sealing, day, clock.now() + RETRY_MS);
    return undefined;
  }
  const { journals, digest } = reading;
  const contents = { day, journals, digest, previous, sealedAt: isoTime(clock.now()) };
  const seal = { ...contents, hash: hashOf(contents) };
  if (!(await sealing.seals.add(seal))) return undefined;
  logger.info('Sealed a day', seal);
  return seal;
}

/** The first seal says that nothing is older, so the totals are asked as well as the index. */
async function firstDayBefore(
  { state, journals }: LedgerTables,
  openDay: string,
): Promise<string | undefined> {
  const list = new JournalList(state, journals, { to: addDays(openDay, -1), by: 'posted' });
  let page = await list.page({ limit: 1 });
  while (page.items.length === 0 && page.next) page = await list.page({ limit: 1, after: page.next });
  const listed = page.items[0] && dayOfJournal(page.items[0], 'posted');
  const [earlier] = await postedTotals(state, { from: '0', to: addDays(listed ?? openDay, -1) });
  return earlier?.day ?? listed;
}

/** How long ago the oldest day without a seal ended. */
function recordLag(milliseconds: number): void {
  recordMetric(METRICS.unsealedSeconds, Math.max(0, Math.floor(milliseconds / 1000)));
}
