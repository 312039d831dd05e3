import type { Reconciliation } from '../bank/floats/reconciliation';
import type { TrialBalanceLine } from '../ledger/trial-balance';
import { inPartition, type Table } from '../store/table';
import { IS_NEW, type Key, type Write } from '../store/write';
import { BOOKS_KEYS } from './layout';
import type { Blocker } from './blocker';
import type { SafeguardingReport } from './reports/safeguarding';

/** It locked `month`, and every earlier one that was still open. It is never changed. */
export interface Close {
  readonly month: string;
  readonly closedAt: string;
  readonly closedBy: string;
  readonly approvedBy: string | null;
  readonly note: string | null;
  readonly accepted: readonly Blocker[];
  readonly remarks: readonly string[];
}

/** Kept with the close, since props and reconciliations change later, and so that a changed total would show. */
export interface Figures {
  readonly trialBalance: readonly TrialBalanceLine[];
  readonly safeguarding: SafeguardingReport;
  readonly reconciliations: readonly Reconciliation[];
}

const CLOSES = `${BOOKS_KEYS.close}months`;

/** A reconciliation has an item of its own, since those of many floats would not fit into one. */
export function closeWrites(state: Table, close: Close, { reconciliations, ...ledger }: Figures): Write[] {
  const pk = BOOKS_KEYS.close + close.month;
  return [
    state.put({ pk: CLOSES, sk: close.month, close }, IS_NEW),
    state.put({ pk, sk: 'ledger', ledger }, IS_NEW),
    ...reconciliations.map((reconciliation) =>
      state.put({ pk, sk: `float#${reconciliation.account}`, reconciliation }, IS_NEW),
    ),
  ];
}

/** The closes of this month and later ones, oldest first. So the first is the one that locked it. */
export async function closesFrom(state: Table, month: string, limit?: number): Promise<Close[]> {
  const key = { expression: 'pk = :pk AND sk >= :month', values: { ':pk': CLOSES, ':month': month } };
  return (await state.query<{ close: Close }>({ key, limit })).map(({ close }) => close);
}

export async function keptFigures(state: Table, month: string): Promise<Figures | undefined> {
  type Kept = Key & { ledger?: Omit<Figures, 'reconciliations'>; reconciliation?: Reconciliation };
  const items = await state.query<Kept>({ key: inPartition(BOOKS_KEYS.close + month) });
  const ledger = items.find((item) => item.ledger)?.ledger;
  return (
    ledger && { ...ledger, reconciliations: items.flatMap(({ reconciliation }) => reconciliation ?? []) }
  );
}
