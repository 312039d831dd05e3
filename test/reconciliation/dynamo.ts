import { Store } from '../../lambdas/store/store';
import { clientThrough, type EmulatedDynamo } from '../../lib/testing/faults/dynamo';

interface Partition {
  /** By sort key, as JSON. `undefined` stands for an item that only the emulator knows. */
  items: Map<string, string | undefined>;
  queries: Map<string, string>;
  writing: number;
  writes: number;
}

/**
 * A store for new tables that it alone writes. An import mostly reads, so it answers by itself a read of what it put
 * or never wrote, and a query that the emulator has answered since the partition's last write. Every write, with its
 * conditions, goes to the emulator.
 */
export function cachingStore(dynamo: EmulatedDynamo, clock) {
  const store = new Store(
    clientThrough((operation, input) => dynamo.send(operation, input)),
    clock,
  );
  const client = store['client'];
  const send = client.send.bind(client);
  const partitions = new Map<string, Partition>();

  function known({ pk, sk }) {
    const partition = partitions.get(pk);
    if (partition?.writing) return undefined;
    return partition?.items.has(sk) ? partition.items.get(sk) : 'null';
  }

  async function query(command) {
    const partition = partitions.get(command.input.ExpressionAttributeValues[':pk']);
    if (!partition) return { Items: [] };
    if (partition.writing) return send(command);
    const [question, writes] = [JSON.stringify(command.input), partition.writes];
    const answer = partition.queries.get(question) ?? JSON.stringify(await send(command));
    if (partition.writes === writes) partition.queries.set(question, answer);
    return JSON.parse(answer);
  }

  async function write(command, actions) {
    const touched = actions.map(({ Key, Item, pk = (Key ?? Item).pk }) => {
      const partition = partitions.get(pk) ?? { items: new Map(), queries: new Map(), writing: 0, writes: 0 };
      partitions.set(pk, partition);
      partition.queries.clear();
      return {
        partition,
        sk: (Key ?? Item).sk,
        item: Item && JSON.stringify(Item),
        isAlone: partition.writing === 0,
      };
    });
    for (const { partition } of touched)
      [partition.writing, partition.writes] = [partition.writing + 1, partition.writes + 1];
    const writes = touched.map(({ partition }) => partition.writes);
    let isCommitted = false;
    try {
      const reply = await send(command);
      isCommitted = true;
      return reply;
    } finally {
      for (const [index, { partition, sk, item, isAlone }] of touched.entries()) {
        // Of writes that overlapped, only the emulator knows which came last.
        partition.items.set(
          sk,
          isCommitted && isAlone && partition.writes === writes[index] ? item : undefined,
        );
        partition.writing--;
      }
    }
  }

  client.send = async (command) => {
    const { input } = command;
    const name = command.constructor.name;
    if (name === 'GetCommand') {
      const item = known(input.Key);
      return item ? { Item: JSON.parse(item) ?? undefined } : send(command);
    }
    if (name === 'BatchGetCommand') {
      const [[table, { Keys: keys }]] = Object.entries(input.RequestItems) as never;
      const items = keys.map(known);
      if (items.includes(undefined)) return send(command);
      return { Responses: { [table]: items.flatMap((item) => JSON.parse(item) ?? []) } };
    }
    if (name === 'QueryCommand')
      return input.ExpressionAttributeValues[':pk'] && !input.IndexName ? query(command) : send(command);
    if (name === 'ScanCommand') return send(command);
    return write(command, input.TransactItems?.flatMap(Object.values) ?? [input]);
  };
  return store;
}
