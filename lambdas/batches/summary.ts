import type { MoneyJson } from '../money/amount';
import type { Service } from '../transfer/service';
import type { Batch } from './batch';
import { ROW_STATUSES, type RowStatus } from './names';
import { isUnpaid, outcomesOf, type RowOutcome } from './outcomes';
import { reviewRows, type RowError, type Totals, totalsOf } from './review';
import { readRows, type Row } from './rows';

/** What a submission or a retry would send. */
export interface Preview {
  readonly rowCount: number;
  readonly totals: Totals;
  readonly balance: MoneyJson;
  readonly errorCount: number;
  readonly errors: readonly RowError[];
  readonly repeatCount: number;
  readonly repeats: readonly { row: number; line: number | null; batchId: string; batchName: string }[];
  readonly totalsWithoutRepeats: Totals;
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
  const standing = outcomes.filter((row) => !isUnpaid(row) && row.status !== 'queued');
  return { counts, totals: totalsOf(batch, standing) };
}

/** All of a draft's rows, or those of a submitted batch that could be sent again. */
export async function rowsToSend(service: Service, batch: Batch): Promise<Row[]> {
  const outcomes = await allOutcomesOf(service, batch);
  return outcomes.filter(({ status }) => status === 'draft' || status === 'refunded' || status === 'refused');
}

export async function previewOf(service: Service, batch: Batch): Promise<Preview> {
  const rows = await rowsToSend(service, batch);
  const { account, sound, errors, repeats, warnings } = await reviewRows(service, batch, rows);
  const repeated = sound.flatMap(({ row, line = null }) => {
    const earlier = repeats.byRow.get(row);
    return earlier ? [{ row, line, batchId: earlier.id, batchName: earlier.name }] : [];
  });
  return {
    rowCount: sound.length,
    totals: totalsOf(batch, sound),
    balance: account.balance,
    errorCount: errors.length,
    errors: errors.slice(0, MAX_LISTED),
    repeatCount: repeated.length,
    repeats: repeated.slice(0, MAX_LISTED),
    totalsWithoutRepeats: totalsOf(
      batch,
      sound.filter(({ row }) => !repeats.byRow.has(row)),
    ),
    warnings,
  };
}

async function allOutcomesOf(service: Service, batch: Batch): Promise<RowOutcome[]> {
  return outcomesOf(service, batch, await readRows(service.state, batch.id, 1, batch.rowCount));
}
