import type { Table } from '../../store/table';
import type { Write } from '../../store/write';
import { monthOfDay } from '../../time/dates';
import { LEDGER_KEYS } from '../layout';
import { monthEndsAt } from '../trial-balance';
import type { Difference } from './fold';

/** Debits less credits in minor units, by account. */
type StoredNets = Readonly<Record<string, string>>;

/** The latest audit of the journals that were posted on one sealed day. */
export interface DayAudit {
  readonly day: string;
  readonly auditedAt: number;
  /** What they add to the trial balance, by the month in which they take effect. */
  readonly nets: Readonly<Record<string, StoredNets>>;
  /** The first few. */
  readonly differences: readonly Difference[];
}

export function dayAuditWrite(state: Table, audit: DayAudit): Write {
  return state.put({ pk: LEDGER_KEYS.dayAudits, sk: audit.day, audit });
}

/** Oldest first. */
export async function dayAuditsFrom(state: Table, day: string): Promise<DayAudit[]> {
  const key = {
    expression: 'pk = :pk AND sk >= :day',
    values: { ':pk': LEDGER_KEYS.dayAudits, ':day': day },
  };
  return (await state.query<{ audit: DayAudit }>({ key })).map(({ audit }) => audit);
}

/** Each day is audited again once its month is over, so that a close never rests on an audit that is weeks old. */
export function isOutdated({ day, auditedAt }: DayAudit, now: number): boolean {
  const end = monthEndsAt(monthOfDay(day));
  return auditedAt < end && end <= now;
}
