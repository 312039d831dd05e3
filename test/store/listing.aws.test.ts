import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { BY_STATUS } from '../../lambdas/store/layout';
import { allShards, entriesOf, listAll, listPage, positionOf, shardOf } from '../../lambdas/store/listing';
import { isoTime } from '../../lambdas/time/dates';
import { openTables } from '../support/tables';

const ids = Array.from({ length: 400 }, (_, index) => `item${index}`);
const spread = { index: BY_STATUS, partitions: allShards('spread') };
const lopsided = { index: BY_STATUS, partitions: allShards('lopsided') };
let state;
let entriesRead = 0;

beforeAll(async () => {
  const client = new DynamoDBClient({});
  client.middlewareStack.add((next) => async (args) => {
    const reply = await next(args);
    entriesRead += reply.output.ScannedCount ?? 0;
    return reply;
  });
  const tables = await openTables({ client });
  state = tables.state;
  const put = (list: string, statusKey: string, id: string, second: number) =>
    state.put({ pk: id, sk: list, statusKey, position: positionOf(second * 1000, id) });
  const writes = [
    ...ids.map((id, index) => put('spread', shardOf('spread', id), id, index)),
    ...ids.slice(0, 60).map((id, index) => put('lopsided', `lopsided#${index < 5 ? 1 : 3}`, id, index)),
  ];
  while (writes.length > 0) {
    const batch = writes.splice(0, 100);
    await tables.store.commit(() => batch);
  }
});

async function everyPage(listing, limit: number) {
  const pages: string[][] = [];
  let after;
  do {
    const page = await listPage(state, entriesOf(listing), { limit, after });
    pages.push(page.items.map(({ pk }) => pk));
    after = page.next;
  } while (after);
  return pages;
}

test.each([1, 7, 20, 60])(
  'pages of %i hold each entry once, in order, however the shards are filled',
  async (limit) => {
    const pages = await everyPage(lopsided, limit);

    expect(pages.flat()).toEqual(ids.slice(0, 60).reverse());
    expect(pages).toHaveLength(Math.ceil(60 / limit));
  },
);

test.each([false, true])('keeps to its bounds (oldest first: %s)', async (oldestFirst) => {
  const pages = await everyPage({ ...spread, oldestFirst, from: isoTime(100_000), to: isoTime(130_000) }, 12);

  expect(pages.flat()).toEqual(oldestFirst ? ids.slice(100, 130) : ids.slice(100, 130).reverse());
  expect(await everyPage({ ...spread, from: isoTime(2_000), to: isoTime(1_000) }, 12)).toEqual([[]]);
});

test('a page reads about its own entries, and not a page from each shard', async () => {
  entriesRead = 0;
  await listPage(state, entriesOf(spread), { limit: 50 });

  expect(entriesRead).toBeLessThan(125);
});

test('a whole list reads each entry about once', async () => {
  entriesRead = 0;
  const found: string[] = [];
  for await (const { pk } of listAll(state, entriesOf(spread))) found.push(pk);

  expect(found).toEqual(ids.toReversed());
  expect(entriesRead).toBeLessThan(420);
});
