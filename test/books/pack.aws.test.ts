import { parse } from 'csv-parse/sync';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPackBucket } from '../../lambdas/books/pack/bucket';
import { readMonthLock } from '../../lambdas/ledger/month-lock';
import { folder, saved } from '../cli/run';
import { openWorld, type World } from '../cli/world';
import { runPacker } from '../support/packs';

const contentsOf = (pack: string) =>
  Object.fromEntries(
    readdirSync(join(folder, pack)).map((name) => [name, readFileSync(join(folder, pack, name), 'utf8')]),
  );
const rowsOf = (text = '') => parse<Record<string, string>>(text, { columns: true });

let world: World;
let paid: { id: string; receive: object };
let held: { id: string; caseId: string };

const isLocked = async () => (await readMonthLock(world.service.state)).lockedThrough === '2026-03';

/** The job runs when the pack is first looked for, in pieces of two journals. */
const packing = async (route: string, serve: () => Promise<Response>) => {
  if (/^GET .*\/pack$/.test(route)) await runPacker(world.service, 2);
  return serve();
};

beforeAll(async () => {
  world = await openWorld();
  world.clock.set('2026-03-28T09:00Z');
  held = await world.transfer({ simulate: 'payout_unknown' });
  while (!held.caseId) {
    world.clock.advance(600_000);
    held = await world.aMinuteLater(held.id);
  }
  world.clock.set('2026-03-31T09:00Z');
  paid = await world.transfer();
  world.clock.set('2026-04-02T09:00Z');
  await world.seal();
  const fee = '--debit expense.bank_charge.EUR=12.50 --credit asset.float.bank.EUR=12.50 --note Fee';
  expect((await world.asOperator(`journals post ${fee} --effective-on 2026-03-31`)).code).toBe(0);
});

test('a wrong month, folder or map is found before anything is locked', async () => {
  mkdirSync(join(folder, 'taxes'));
  writeFileSync(join(folder, 'taxes', 'return.txt'), 'Mine');
  const map = saved('account,code\nasset,1000\n');

  expect((await world.asOperator('close 2026-3')).code).toBe(2);
  expect(await world.asOperator('close 2026-04')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('2026-04 is not over'),
  });
  expect((await world.asOperator('close 2026-03 --out taxes --json')).json.error.code).toBe('folder_in_use');
  expect((await world.asOperator(`close 2026-03 --map ${map} --json`)).json.error.code).toBe(
    'unmapped_accounts',
  );
  expect(await isLocked()).toBe(false);
});

test('a run that fails after the lock leaves no pack, and the next one writes it', async () => {
  world.intercept(async (route, serve) =>
    route.includes('/pack/profit.csv')
      ? Response.json({ code: 'forbidden', detail: 'No' }, { status: 403 })
      : packing(route, serve),
  );
  expect((await world.asOperator('close 2026-03')).code).toBe(1);
  world.intercept(packing);
  expect([await isLocked(), existsSync(join(folder, 'close-2026-03'))]).toEqual([true, false]);

  expect(await world.asOperator('close 2026-03')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No outside balance proves'),
  });
  const { 'manifest.json': manifest, ...files } = contentsOf('close-2026-03');
  const digests = Object.entries(files).map(([name, text]) => [
    name,
    createHash('sha256').update(text).digest('hex'),
  ]);
  expect(JSON.parse(manifest!).sha256).toEqual(Object.fromEntries(digests));
  expect(rowsOf(files['in-flight.csv'])).toMatchObject([
    { transfer: held.id, currency: 'KES', amount: '138286.64' },
  ]);
  expect(rowsOf(files['open-cases.csv'])).toMatchObject([{ case: held.caseId, open_at_month_end: 'yes' }]);
  const fee = expect.objectContaining({ account: 'expense.bank_charge.EUR', debit: '12.50' });
  expect(rowsOf(files['trial-balance.csv'])).toContainEqual(fee);
  expect(rowsOf(files['journals.csv'])).toContainEqual(fee);
  const exported = (await world.asOperator('export --from 2026-03-01 --to 2026-03-31')).stdout;
  expect(files['journals.csv']!.split('\n').sort()).toEqual(exported.split('\n').sort());
  expect((await world.asOperator('close 2025-03 --json')).json.error.code).toBe('no_journals');
  expect((await world.asOperator('verify close-2026-03/sealed.jsonl')).code).toBe(0);
});

test('a return and a write-off after the close change no byte of the pack, and an edited file is named', async () => {
  const before = contentsOf('close-2026-03');
  await world.operator.post(`/v1/transfers/${paid.id}/returns`, { amount: paid.receive, reason: 'AC04' });
  await world.operator.post(`/v1/cases/${held.caseId}/actions`, { action: 'write_off', note: 'Lost' });
  await world.runSagas();
  world.clock.set('2026-04-04T09:00Z');
  await world.seal();
  expect((await world.operator.get(`/v1/transfers/${paid.id}`)).status).toBe('returned');
  writeFileSync(join(folder, 'close-2026-03', 'profit.csv'), 'Saved by a spreadsheet');

  expect((await world.asOperator('close 2026-03 --json')).json.error.differing).toEqual(['profit.csv']);
  expect(contentsOf('close-2026-03')).toEqual({ ...before, 'profit.csv': 'Saved by a spreadsheet' });
});

test('a map changes the summary and its hash, and nothing else', async () => {
  const map = saved('account,code\nasset,1000\nliability,2000\nequity,3000\nrevenue,4000\nexpense,6000\n');
  expect((await world.asOperator('close 2026-03 --out plain')).code).toBe(0);
  expect((await world.asOperator(`close 2026-03 --out mapped --map ${map}`)).code).toBe(0);
  const [plain, mapped] = [contentsOf('plain'), contentsOf('mapped')];

  expect(Object.keys(plain).filter((name) => plain[name] !== mapped[name])).toEqual([
    'manifest.json',
    'summary.csv',
  ]);
  expect(rowsOf(mapped['summary.csv'])).toContainEqual(
    expect.objectContaining({ code: '6000', debit: '12.50' }),
  );
  expect(JSON.parse(mapped['manifest.json']!).sha256['summary.csv']).toBe(
    createHash('sha256').update(mapped['summary.csv']!).digest('hex'),
  );
});

test('only a listed part of a closed month can be fetched, and a damaged one is not saved', async () => {
  const codeOf = async (path: string) =>
    (await world.operator.call('GET', `/v1/ledger/months/${path}`)).body.code;
  expect(await codeOf('2026-04/pack')).toBe('month_open');
  for (const part of ['profit.csv/1', 'profit.csv/-1', 'other.csv/0'])
    expect(await codeOf(`2026-03/pack/${part}`)).toBe('part_not_found');

  await openPackBucket(world.setup).put('2026-03', 'profit.csv', 0, 'Damaged');
  const { json } = await world.asOperator('close 2026-03 --out damaged --json');
  expect([json.error.code, existsSync(join(folder, 'damaged'))]).toEqual(['pack_damaged', false]);
});

test('totals or journals that are altered between the close and its pack stop the pack until they are mended', async () => {
  const { store, state } = world.service;
  const journals = store.table(world.setup.tables!.journals);
  world.clock.set('2026-05-01T09:00Z');
  await world.seal();
  await world.operator.post('/v1/ledger/months/2026-04/close');
  const shift = (cents: bigint) => {
    const nets = new Map([
      ['asset.float.bank.EUR', cents],
      ['equity.capital.EUR', -cents],
    ]);
    return store.commit(() => [state.add({ pk: 'totals#0', sk: '2026-04-30#other#0' }, nets)]);
  };
  const close = (more = '') => world.asOperator(`close 2026-04 --json${more}`);

  await shift(1n);
  expect((await close()).json.error.code).toBe('locked_figure_changed');
  await shift(-1n);

  const original = (await journals.get({ pk: paid.id, sk: 'reserve:undo' }))!;
  await store.commit(() => [journals.put({ ...original, description: 'Altered' })]);
  expect((await close()).json.error).toMatchObject({
    code: 'audit_failed',
    message: expect.stringContaining('2026-04-02'),
  });
  expect(existsSync(join(folder, 'close-2026-04'))).toBe(false);
  expect((await close(' --out accepted --accept audit_failed --note Why')).json.pack.files).not.toContain(
    'sealed.jsonl',
  );

  await store.commit(() => [journals.put(original)]);
  expect((await close()).json.pack.files).toContain('sealed.jsonl');
});
