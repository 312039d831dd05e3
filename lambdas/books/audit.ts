import { dayAuditsFrom, isOutdated } from '../ledger/audit/day-audits';
import { type Difference, totalDifferences } from '../ledger/audit/fold';
import { backdatedSince } from '../ledger/backdating';
import { firstOpenDay, type MonthLock } from '../ledger/month-lock';
import { openSeals } from '../ledger/seals/seals';
import { netsIn } from '../ledger/totals';
import { monthOfDay, periodOfMonth } from '../time/dates';
import type { Service } from '../transfer/service';
import { type Blocker, blocker } from './blocker';
import { type Figures, keptFigures } from './closes';
import { negated, netsOfLines, sumOf } from './reports/nets';

interface Evidence {
  readonly lock: MonthLock;
  readonly figures: Figures;
  /** False if the only journals to lock were dated back from a later month. */
  readonly hasPostings: boolean;
}

/** Every day that the close would lock must be sealed and audited, and the audited journals must give its figures. */
export async function auditBlockers(
  { store, state, setup }: Service,
  month: string,
  { lock, figures, hasPostings }: Evidence,
): Promise<Blocker[]> {
  const [from, to] = [firstOpenDay(lock), periodOfMonth(month).to];
  const audits = await dayAuditsFrom(state, from);
  const own = audits.filter(({ day }) => day <= to);
  const auditedThrough = audits.at(-1)?.day ?? '';
  if (hasPostings && (auditedThrough < to || own.some((audit) => isOutdated(audit, store.clock.now()))))
    return [waitingFor(await openSeals(setup).lastDay(), to)];

  const opening = lock.lockedThrough ? await keptFigures(state, lock.lockedThrough) : undefined;
  const stored = sumOf([
    netsOfLines(figures.trialBalance),
    negated(netsOfLines(opening?.trialBalance ?? [])),
  ]);
  const isToLock = (each: string): boolean => each > (lock.lockedThrough ?? '') && each <= month;
  // A journal that was dated back is audited with the day of its posting, which may not be sealed yet.
  const unsealed = (await backdatedSince(state, from)).filter(
    ({ postedOn, effectiveOn }) => postedOn > auditedThrough && isToLock(monthOfDay(effectiveOn)),
  );
  const folded = sumOf([
    ...audits.flatMap(({ nets }) =>
      Object.entries(nets).flatMap(([each, net]) => (isToLock(each) ? [netsIn(net)] : [])),
    ),
    ...unsealed.map(({ nets }) => nets),
  ]);
  const bearing = audits.filter(({ day, nets }) => day <= to || Object.keys(nets).some(isToLock));
  const [first] = [
    ...bearing.flatMap(({ differences }) => differences),
    ...totalDifferences(stored, folded, 'in the days to lock'),
  ];
  return first ? [auditFailed(first)] : [];
}

function waitingFor(sealedThrough: string | undefined, lastDay: string): Blocker {
  if (sealedThrough && sealedThrough >= lastDay)
    return blocker(
      'days_not_audited',
      `The audit of the days through ${lastDay} has not finished.`,
      'It runs by itself, so try again soon. If it does not catch up, read the log of the job audit.',
    );
  return blocker(
    'days_not_sealed',
    sealedThrough ? `The days after ${sealedThrough} are not sealed.` : 'No day is sealed.',
    "Wait for the sealer's next run. If it does not catch up, read its log.",
  );
}

export function auditFailed({ subject, message }: Difference): Blocker {
  return blocker(
    'audit_failed',
    `The audit found a difference. ${subject}: ${message}.`,
    'Run counterpost audit to see them all. A day that failed is audited again each hour.',
  );
}
