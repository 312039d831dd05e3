import { type MoneyJson, parseAmount } from '../money/amount';
import type { Currency } from '../money/currency';
import type { Beneficiary } from '../partners/parties';
import { chooseCorridor } from '../pricing/corridors';
import { type Corridor, corridorId } from '../pricing/definition';
import type { QuoteRequest } from '../pricing/quotes';
import type { Table } from '../store/table';
import type { Key, Write } from '../store/write';
import type { TransferRequest } from '../transfer/accept';
import type { Service } from '../transfer/service';
import type { Batch } from './batch';
import { BATCH_KEYS } from './layout';
import { MAX_BATCH_ROWS } from './names';

export interface NewRow extends Pick<
  TransferRequest,
  'reference' | 'purpose' | 'sourceOfFunds' | 'simulate'
> {
  readonly beneficiary: Beneficiary;
  /** In the batch's `amountsIn`. */
  readonly amount: string;
  /** @default the batch's */
  readonly receiveCurrency?: Currency;
  /** Where it stands in the caller's file. */
  readonly line?: number;
}

export interface RowPrice {
  readonly send: MoneyJson;
  readonly fee: MoneyJson;
  readonly receive: MoneyJson;
}

/** By row: another transfer that pays the same. The row is sent only if that one stands refunded at its turn. */
export type Twins = Readonly<Record<number, string>>;

/** A row changes only in a transaction that also changes its batch, whose version guards both. */
export interface Row extends NewRow {
  /** Its place in the batch, from 1. */
  readonly row: number;
  /** Oldest first. All but the last were refunded. */
  readonly transferIds: readonly string[];
  /** That of its last transfer. */
  readonly price?: RowPrice;
  /** Why it could not be made a transfer when its turn last came. */
  readonly refusal?: { readonly code: string; readonly message: string };
}

export function rowKey(batchId: string, row: number): Key {
  return { pk: BATCH_KEYS.batch + batchId, sk: `row#${`${row}`.padStart(6, '0')}` };
}

export function rowWrite(state: Table, batchId: string, row: Row): Write {
  return state.put({ ...row, ...rowKey(batchId, row.row) });
}

export function readRows(state: Table, batchId: string, first = 1, last = MAX_BATCH_ROWS): Promise<Row[]> {
  const { pk, sk } = rowKey(batchId, first);
  const values = { ':pk': pk, ':first': sk, ':last': rowKey(batchId, last).sk };
  if (first > last) return Promise.resolve([]);
  return state.query<Row>({ key: { expression: 'pk = :pk AND sk BETWEEN :first AND :last', values } });
}

/** The rows that the submission, or the latest retry, chose to send. It is apart since the batch is written for each. */
export async function readQueue(state: Table, batchId: string): Promise<readonly number[]> {
  return (await state.get<{ rows: number[] }>(queueKey(batchId)))?.rows ?? [];
}

export async function readTwins(state: Table, batchId: string): Promise<Twins> {
  return (await state.get<{ byRow: Twins }>(twinsKey(batchId)))?.byRow ?? {};
}

/** Two items, since a full batch's twins can nearly fill one. */
export function queueWrites(state: Table, batchId: string, rows: readonly number[], twins: Twins): Write[] {
  return [state.put({ ...queueKey(batchId), rows }), twinsWrite(state, batchId, twins)];
}

export function twinsWrite(state: Table, batchId: string, twins: Twins): Write {
  return state.put({ ...twinsKey(batchId), byRow: twins });
}

export function receiveCurrencyOf(batch: Batch, row: NewRow): Currency {
  return row.receiveCurrency ?? batch.receiveCurrency;
}

/** The batch's `corridorId` is for the rows in its own currency. */
export function corridorOf({ config }: Service, batch: Batch, row: NewRow): Corridor {
  const to = receiveCurrencyOf(batch, row);
  const named = to === batch.receiveCurrency ? batch.corridorId : undefined;
  return chooseCorridor(config, {
    from: batch.sendCurrency,
    to,
    corridorId: named,
    beneficiary: row.beneficiary,
  });
}

export function transferRequestOf(
  batch: Batch,
  row: Row,
  corridor: Corridor,
): TransferRequest & { funding: QuoteRequest } {
  const { id, name, accountId, amountsIn, sendCurrency } = batch;
  const receiveCurrency = corridor.to;
  const { beneficiary, reference = name, purpose, sourceOfFunds, simulate } = row;
  const amount = { amountMinor: parseAmount(row.amount, amountsIn), currency: amountsIn };
  // Where both ends have one currency, pay is what arrives, and the fee comes on top.
  const amounts =
    amountsIn === receiveCurrency ? { receive: amount, sendCurrency } : { send: amount, receiveCurrency };
  return {
    accountId,
    beneficiary,
    funding: { ...amounts, corridorId: corridorId(corridor) },
    reference,
    metadata: { batchId: id, batchRow: `${row.row}` },
    purpose,
    sourceOfFunds,
    simulate,
  };
}

function queueKey(batchId: string): Key {
  return { pk: BATCH_KEYS.batch + batchId, sk: 'queue' };
}

function twinsKey(batchId: string): Key {
  return { pk: BATCH_KEYS.batch + batchId, sk: 'twins' };
}
