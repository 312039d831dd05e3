import { type Case, Cases } from '../cases/cases';
import type { OutsideBalances } from '../partners/definition';
import type { Store } from '../store/store';
import type { Table } from '../store/table';
import { attributeIs, IS_NEW, type Key, type Write } from '../store/write';
import { lastWholeDay } from '../time/dates';
import { BALANCE_KEYS } from './layout';
import type { FloatStanding, Reconciliation, StatementGap } from './reconciliation';

/** All that reading reconciliations needs. The API's `Service` is one. */
export interface Records {
  readonly config: { readonly outsideBalances?: OutsideBalances };
  readonly store: Store;
  readonly state: Table;
}

export interface DayRecord {
  readonly reconciliation: Reconciliation;
  /** The trial balance that it started from. A journal dated back changes that, and outdates it. */
  readonly basis: { readonly day: string; readonly balance: string };
  /** The day of its oldest journal in transit, or else its own. Unless it left something over, all before was shown. */
  readonly openFrom: string;
}

/** What a float's runs hand on to each other. Every run replaces it, on condition of its version. */
export interface Progress {
  readonly version: number;
  readonly triedAt?: string;
  readonly problem?: string;
  /** Its last `balance_mismatch` case, which may have closed. */
  readonly caseId?: string;
  /** Gaps whose case a person resolved. */
  readonly acceptedGaps?: readonly StatementGap[];
  /** By partner, the times between which its fees are booked. Earlier ones may have been booked by hand. */
  readonly feesBooked?: Readonly<Record<string, { readonly from: number; readonly until: number }>>;
}

const IS_RECONCILED = {
  expression: 'reconciliation.#status = :reconciled',
  names: { '#status': 'status' },
  values: { ':reconciled': 'reconciled' },
};

export function reconciledFloats({ config }: Records): string[] {
  return Object.keys(config.outsideBalances ?? {}).sort();
}

export function listFloatStandings(records: Records): Promise<FloatStanding[]> {
  return Promise.all(reconciledFloats(records).map((account) => standingOf(records, account)));
}

export async function standingOf(records: Records, account: string): Promise<FloatStanding> {
  // Read first, so that whoever waits for `triedAt` then sees that run's result.
  const progress = await progressOf(records, account);
  const [[latest], [reconciled], found] = await Promise.all([
    dayRecords(records, account, { limit: 1 }),
    dayRecords(records, account, { limit: 1, onlyReconciled: true }),
    lastCaseOf(records, progress),
  ]);
  return {
    account,
    latest: latest?.reconciliation ?? null,
    reconciledThrough: reconciled ? lastWholeDay(Date.parse(reconciled.reconciliation.asOf)) : null,
    caseId: found?.status === 'open' ? found.id : null,
    triedAt: progress.triedAt ?? null,
    problem: progress.problem ?? null,
  };
}

/** A float's reconciliations of these UTC days, newest first. */
export async function listReconciliations(
  records: Records,
  account: string,
  range: { readonly from?: string; readonly to?: string; readonly limit: number },
): Promise<Reconciliation[]> {
  return (await dayRecords(records, account, range)).map(({ reconciliation }) => reconciliation);
}

export function dayRecords(
  { state }: Records,
  account: string,
  range: { from?: string; to?: string; limit: number; onlyReconciled?: boolean },
): Promise<DayRecord[]> {
  const { from = '0', to = '9999-12-31', limit, onlyReconciled } = range;
  const key = {
    expression: 'pk = :pk AND sk BETWEEN :from AND :to',
    values: { ':pk': BALANCE_KEYS.reconciliation + account, ':from': from, ':to': to },
  };
  return state.query<DayRecord>({
    key,
    limit,
    descending: true,
    filter: onlyReconciled ? IS_RECONCILED : undefined,
  });
}

export function dayRecordWrite({ state }: Records, record: DayRecord): Write {
  const { account, day } = record.reconciliation;
  return state.put({ pk: BALANCE_KEYS.reconciliation + account, sk: day, ...record });
}

export async function progressOf({ state }: Records, account: string): Promise<Progress> {
  return (await state.get<Progress>(progressKey(account))) ?? { version: 0 };
}

/** Replaces the progress that was read at `progress.version`. */
export function progressWrite({ state }: Records, account: string, progress: Progress): Write {
  const { version } = progress;
  const item = { ...progress, ...progressKey(account), version: version + 1 };
  return state.put(item, version === 0 ? IS_NEW : attributeIs('version', version));
}

export async function lastCaseOf({ state }: Records, { caseId }: Progress): Promise<Case | undefined> {
  return caseId ? new Cases(state).get(caseId) : undefined;
}

function progressKey(account: string): Key {
  return { pk: BALANCE_KEYS.reconciliation + account, sk: 'progress' };
}
