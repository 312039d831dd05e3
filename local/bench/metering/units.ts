// DynamoDB's documented rules for capacity units, applied to items as they are on the wire.
import { isDeepStrictEqual } from 'node:util';
import type { AttributeValue } from '@aws-sdk/client-dynamodb';

export type WireItem = Record<string, AttributeValue>;

export interface Index {
  readonly keys: readonly string[];
  /** Beside its own keys and the table's. */
  readonly projects: readonly string[];
}

/** An item on each side of a write. `undefined` where there is none. */
export interface Change {
  readonly before?: WireItem;
  readonly after?: WireItem;
}

const WRITE_UNIT_BYTES = 1_024;
const READ_UNIT_BYTES = 4_096;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function itemBytes(item: WireItem = {}): number {
  return sum(Object.entries(item).map(([name, value]) => Buffer.byteLength(name) + valueBytes(value)));
}

/** The larger side counts, and a write that finds or leaves nothing still costs a unit. */
export function tableWriteUnits({ before, after }: Change, inTransaction: boolean): number {
  const units = Math.ceil(Math.max(1, itemBytes(before), itemBytes(after)) / WRITE_UNIT_BYTES);
  return inTransaction ? 2 * units : units;
}

/** Indexes are written after a transaction and not in it, so these are never doubled. */
export function indexWriteUnits(change: Change, index: Index): number {
  const [before, after] = [entryOf(change.before, index), entryOf(change.after, index)];
  if (isDeepStrictEqual(before, after)) return 0;
  const hasMoved = before && after && index.keys.some((key) => !isDeepStrictEqual(before[key], after[key]));
  const writes = hasMoved ? [{ before }, { after }] : [{ before, after }];
  return sum(writes.map((write) => tableWriteUnits(write, false)));
}

/** For the items of one read, which are rounded up together. Reading nothing costs as much as one byte. */
export function readUnits(items: readonly WireItem[], isConsistent: boolean): number {
  const units = Math.ceil(Math.max(1, sum(items.map(itemBytes))) / READ_UNIT_BYTES);
  return isConsistent ? units : units / 2;
}

function entryOf(item: WireItem | undefined, { keys, projects }: Index): WireItem | undefined {
  if (!item || !keys.every((key) => key in item)) return undefined;
  const kept = ['pk', 'sk', ...keys, ...projects];
  return Object.fromEntries(Object.entries(item).filter(([name]) => kept.includes(name)));
}

function valueBytes(value: AttributeValue): number {
  if (value.S !== undefined) return Buffer.byteLength(value.S);
  if (value.N !== undefined) return numberBytes(value.N);
  if (value.BOOL !== undefined || value.NULL) return 1;
  // A list or a map has three bytes of its own, and one for each element.
  if (value.NS) return sum(value.NS.map(numberBytes));
  if (value.L) return 3 + value.L.length + sum(value.L.map(valueBytes));
  if (value.M) return 3 + Object.keys(value.M).length + itemBytes(value.M);
  throw new Error(`The meter cannot size a value of the type ${Object.keys(value).join()}.`);
}

function numberBytes(text: string): number {
  const significant = text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return Math.ceil(significant.length / 2) + 1;
}
