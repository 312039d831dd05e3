import { openSync, readSync, writeSync } from 'node:fs';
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

/**
 * Tables that keep their items in a file, so that the process's memory is mostly the handler's. The emulator would take
 * far longer than the code that is measured. They check no condition, add to no total and have no index.
 */
export function diskTables(path: string): DynamoSend {
  const file = openSync(path, 'w+');
  // By partition and sort key, where an item starts. Its length is written before it.
  const places = new Map<string, Record<string, number>>();
  const length = Buffer.alloc(4);
  let end = 0;

  const readAt = (place: number): WireItem => {
    readSync(file, length, 0, length.length, place);
    const text = Buffer.allocUnsafe(length.readUInt32LE());
    readSync(file, text, 0, text.length, place + length.length);
    return JSON.parse(text.toString()) as WireItem;
  };
  const partitionOf = ({ pk }: WireItem): Record<string, number> => places.get(pk?.S ?? '') ?? {};
  const get = (key: WireItem): WireItem | undefined => {
    const place = partitionOf(key)[key.sk?.S ?? ''];
    return place === undefined ? undefined : readAt(place);
  };
  const put = (item: WireItem): void => {
    const text = Buffer.from(JSON.stringify(item));
    length.writeUInt32LE(text.length);
    places.set(item.pk?.S ?? '', Object.assign(partitionOf(item), { [item.sk?.S ?? '']: end }));
    end += writeSync(file, Buffer.concat([length, text]), 0, undefined, end);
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
          Items: request.IndexName
            ? []
            : Object.values(partitionOf({ pk: values[':pk'] ?? {} } as WireItem)).map(readAt),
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
