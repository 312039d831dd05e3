import type { Page, PageRequest } from '../store/listing';
import { type SagaRecord, statusOf } from '../saga/record';
import { recordKey } from '../saga/sagas';
import { failureKind } from '../transfer/failures';
import type { Service } from '../transfer/service';
import type { Batch } from './batch';
import type { RowStatus } from './names';
import { readQueue, readRows, type Row } from './rows';

export interface RowOutcome extends Row {
  readonly status: RowStatus;
  readonly failure?: { readonly code: string; readonly message: string };
}

const ROWS_AT_ONCE = 1_000;
const MAX_ROWS_READ_PER_PAGE = 2_000;

/** The sender has all of the row's money, the beneficiary none, and nothing under way will change that. */
export function isUnpaid({ status }: RowOutcome): boolean {
  return ['refunded', 'refused', 'skipped', 'cancelled'].includes(status);
}

export function lastTransferOf({ transferIds }: Row): string | undefined {
  return transferIds.at(-1);
}

/**
 * Outcomes are read off the transfers' own records, so none can be stale, even after a late return.
 * Read the batch before its rows: a row that is sent in between then shows as queued, never as unpaid.
 */
export async function outcomesOf(
  { state }: Service,
  batch: Batch,
  rows: readonly Row[],
): Promise<RowOutcome[]> {
  const unsent = new Set(
    batch.sent < batch.queued ? (await readQueue(state, batch.id)).slice(batch.sent) : [],
  );
  const records = new Map<string | undefined, SagaRecord>();
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const ids = rows.slice(start, start + ROWS_AT_ONCE).flatMap((row) => lastTransferOf(row) ?? []);
    for (const record of await state.getMany<SagaRecord>(ids.map(recordKey)))
      if (record) records.set(record.id, record);
  }
  return rows.map((row) => ({
    ...row,
    ...outcomeOf(batch, row, unsent.has(row.row), records.get(lastTransferOf(row))),
  }));
}

/** In the order in which they were added. */
export async function listRows(
  service: Service,
  batch: Batch,
  wanted: RowStatus | undefined,
  { after = '0', limit }: PageRequest,
): Promise<Page<RowOutcome>> {
  const first = Number(after) + 1;
  const last = Math.min(batch.rowCount, first + (wanted ? MAX_ROWS_READ_PER_PAGE : limit) - 1);
  const outcomes = await outcomesOf(service, batch, await readRows(service.state, batch.id, first, last));
  const matching = outcomes.filter(({ status }) => !wanted || status === wanted);
  const readTo = matching.length > limit ? (matching[limit - 1]?.row ?? last) : last;
  return { items: matching.slice(0, limit), next: readTo < batch.rowCount ? `${readTo}` : undefined };
}

function outcomeOf(
  batch: Batch,
  row: Row,
  isUnsent: boolean,
  record?: SagaRecord,
): Pick<RowOutcome, 'status' | 'failure'> {
  if (batch.submittedAt === undefined) return { status: batch.status === 'draft' ? 'draft' : 'cancelled' };
  if (isUnsent && batch.status === 'sending') return { status: 'queued' };
  if (row.refusal) return { status: 'refused', failure: row.refusal };
  if (!record) {
    if (row.transferIds.length > 0) throw new Error(`The transfer ${lastTransferOf(row)} has no record.`);
    return { status: isUnsent ? 'cancelled' : 'skipped' };
  }
  const status = statusOf(record);
  if (status === 'completed') return { status: 'paid' };
  if (!record.ending)
    return { status: record.cases.some(({ role }) => role !== 'aside') ? 'needs_operator' : 'processing' };
  // The rail paid after the refund, or may have. Either way the row must not be sent again.
  if (record.cases.some(({ reason }) => reason === 'paid_after_refund')) return { status: 'needs_operator' };
  const wasPaidLate = record.steps.payout?.contradicted && status !== 'returned';
  if (status === 'written_off' || wasPaidLate) return { status: 'written_off' };
  const code = record.failure?.code ?? '';
  return { status: 'refunded', failure: { code, message: failureKind(code).sentence } };
}
