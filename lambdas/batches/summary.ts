import type { MoneyJson } from '../money/amount';
import type { Service } from '../transfer/service';
import type { Batch } from './batch';
import { ROW_STATUSES, type RowStatus } from './names';
import { allOutcomesOf } from './outcomes';
import { type PricedRow, reviewBatch, type RowError, type WorstRate } from './review';
import { type Totals, totalsOf } from './totals';

/** What a submission or a retry would send. */
export interface Preview {
  readonly version: number;
  readonly digest: string;
  readonly rowCount: number;
  readonly totals: Totals;
  readonly worstRates: readonly WorstRate[];
  readonly worstTotals: Totals;
  readonly balance: MoneyJson;
  readonly errorCount: number;
  readonly errors: readonly RowError[];
  readonly repeatCount: number;
  readonly repeats: readonly {
    readonly row: number;
    readonly line: number | null;
    readonly batchId: string | null;
    readonly batchName: string | null;
    readonly transferId: string | null;
  }[];
  readonly uncheckedBefore: string | null;
  readonly totalsWithoutRepeats: Totals;
  readonly worstTotalsWithoutRepeats: Totals;
  readonly warnings: readonly string[];
}

export interface Progress {
  readonly counts: Readonly<Record<RowStatus, number>>;
  /** Of the rows that are paid or on their way. */
  readonly totals: Totals;
}

const MAX_LISTED = 200;

export async function progressOf(service: Service, batch: Batch): Promise<Progress> {
  const outcomes = await allOutcomesOf(service, batch);
  const counts = Object.fromEntries(ROW_STATUSES.map((status) => [status, 0])) as Record<RowStatus, number>;
  for (const { status } of outcomes) counts[status]++;
  const charged = outcomes.flatMap(({ isCharged, price }) => (isCharged && price ? [price] : []));
  return { counts, totals: totalsOf(batch, charged) };
}

export async function previewOf(service: Service, batch: Batch): Promise<Preview> {
  const { account, sound, errors, repeats, worstPrices, digest, warnings } = await reviewBatch(
    service,
    batch,
  );
  const repeated = sound.flatMap(({ row, line = null }) => {
    const repeat = repeats.byRow.get(row);
    if (!repeat) return [];
    const { batch: earlier, transferId = null } = repeat;
    return [{ row, line, batchId: earlier?.id ?? null, batchName: earlier?.name ?? null, transferId }];
  });
  const fresh = sound.filter(({ row }) => !repeats.byRow.has(row));
  const sum = (rows: readonly PricedRow[], price: 'today' | 'worst'): Totals =>
    totalsOf(
      batch,
      rows.map((row) => row[price]),
    );
  return {
    version: batch.version,
    digest,
    rowCount: sound.length,
    totals: sum(sound, 'today'),
    worstRates: worstPrices.map(({ corridorId, rate }) => ({ corridorId, rate })),
    worstTotals: sum(sound, 'worst'),
    balance: account.balance,
    errorCount: errors.length,
    errors: errors.slice(0, MAX_LISTED),
    repeatCount: repeated.length,
    repeats: repeated.slice(0, MAX_LISTED),
    uncheckedBefore: repeats.uncheckedBefore ?? null,
    totalsWithoutRepeats: sum(fresh, 'today'),
    worstTotalsWithoutRepeats: sum(fresh, 'worst'),
    warnings,
  };
}
