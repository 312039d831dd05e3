import { openSync, readSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { DynamoSend } from '../../../lib/testing/faults/dynamo';
import type { WireItem } from '../metering/units';

interface Request {
  readonly Item?: WireItem;
  readonly Key?: WireItem;
  readonly IndexName?: string;
  readonly UpdateExpression?: string;
  readonly ExpressionAttributeNames?: Record<string, string>;
  readonly ExpressionAttributeValues?: WireItem;
  readonly RequestItems?: Record<string, { Keys: WireItem[] }>;
  readonly TransactItems?: Record<string, Request>[];
}

const SLOTS = 2 ** 21;
const [BY_KEY, BY_PARTITION] = [0, 1] as const;
type Chain = typeof BY_KEY | typeof BY_PARTITION;

/**
 * Tables that keep their items in a file, so that the process's memory is mostly the handler's. The emulator would take
 * far longer than the code that is measured. They check no condition, add to no total and have no index.
 */
export function diskTables(path: string): DynamoSend {
  const file = openSync(path, 'w+');
  // Two hash tables, by key and by partition. Each slot leads to its newest record, and each record to the one before.
  const newest = [new Uint32Array(SLOTS), new Uint32Array(SLOTS)] as const;
  const header = new Uint32Array(3);
  const slotOf = (chain: Chain, { pk, sk }: WireItem): number =>
    crc32(`${pk?.S} ${chain === BY_KEY ? sk?.S : ''}`) % SLOTS;
  let end = 1;

  function* itemsLike(key: WireItem, chain: Chain): Generator<WireItem> {
    for (let place = newest[chain][slotOf(chain, key)]; place; place = header[chain]) {
      readSync(file, header, 0, header.byteLength, place);
      const text = Buffer.allocUnsafe(header[2] ?? 0);
      readSync(file, text, 0, text.length, place + header.byteLength);
      const item = JSON.parse(text.toString()) as WireItem;
      if (item.pk?.S === key.pk?.S) yield item;
    }
  }
  const get = (key: WireItem): WireItem | undefined => {
    for (const item of itemsLike(key, BY_KEY)) if (item.sk?.S === key.sk?.S) return item;
    return undefined;
  };
  const query = (key: WireItem): WireItem[] => {
    const oldestFirst = [...itemsLike(key, BY_PARTITION)].reverse();
    return [...new Map(oldestFirst.map((item) => [item.sk?.S, item])).values()];
  };
  const put = (item: WireItem): void => {
    const text = Buffer.from(JSON.stringify(item));
    for (const chain of [BY_KEY, BY_PARTITION] as const) {
      header[chain] = newest[chain][slotOf(chain, item)] ?? 0;
      newest[chain][slotOf(chain, item)] = end;
    }
    header[2] = text.length;
    end += writeSync(file, Buffer.concat([Buffer.from(header.buffer), text]), 0, undefined, end);
  };

  function answer(operation: string, request: Request): object {
    const {
      Key: key = {},
      ExpressionAttributeNames: names = {},
      ExpressionAttributeValues: values = {},
    } = request;
    switch (operation.replace(/Item$/, '')) {
      case 'Get':
        return { Item: get(key) };
      case 'BatchGet': {
        const found = Object.entries(request.RequestItems ?? {}).map(
          ([table, { Keys }]) => [table, Keys.map(get).filter(Boolean)] as const,
        );
        return { Responses: Object.fromEntries(found) };
      }
      case 'Query':
        return {
          Items: request.IndexName ? [] : query({ pk: values[':pk'] } as WireItem),
        };
      case 'Put':
        put(request.Item ?? {});
        break;
      case 'Update': {
        const assigned = [...(request.UpdateExpression ?? '').matchAll(/(#?\w+) = (:\w+)/g)];
        const changes = assigned.map(
          ([, name = '', value = '']) => [names[name] ?? name, values[value]] as const,
        );
        put({ ...get(key), ...key, ...Object.fromEntries(changes) } as WireItem);
        break;
      }
      case 'TransactWriteItems':
        for (const [action, each] of (request.TransactItems ?? []).flatMap((item) => Object.entries(item)))
          answer(action, each);
    }
    return {};
  }
  return (operation, request) => Promise.resolve(answer(operation, request));
}
