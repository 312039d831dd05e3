import { parse } from 'csv-parse/sync';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readMonthLock } from '../../lambdas/ledger/month-lock';
import { folder, saved } from '../cli/run';
import { openWorld, type World } from '../cli/world';

const contentsOf = (pack: string) =>
  Object.fromEntries(
    readdirSync(join(folder, pack)).map((name) => [name, readFileSync(join(folder, pack, name), 'utf8')]),
  );
const rowsOf = (text = '') => parse<Record<string, string>>(text, { columns: true });

let world: World;
let paid: { id: string; receive: object };
let held: { id: string; caseId: string };

const isLocked = async () => (await readMonthLock(world.service.state)).lockedThrough === '2026-03';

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
    route.includes('/reports/profit')
      ? Response.json({ code: 'forbidden', detail: 'No' }, { status: 403 })
      : serve(),
  );
  expect((await world.asOperator('close 2026-03')).code).toBe(1);
  world.intercept();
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

test('totals that were altered after the close fail its audit, and give no pack even if that is accepted', async () => {
  const { store, state } = world.service;
  const moved = new Map([
    ['asset.float.bank.EUR', 1n],
    ['equity.capital.EUR', -1n],
  ]);
  await store.commit(() => [state.add({ pk: 'totals#0', sk: '2026-03-31#other#0' }, moved)]);

  expect(await world.asOperator('close 2026-03 --out altered')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('--accept audit_failed'),
  });
  const { json } = await world.asOperator(
    'close 2026-03 --out altered --accept audit_failed --note Why --json',
  );
  expect([json.error.code, existsSync(join(folder, 'altered'))]).toEqual(['locked_figure_changed', false]);
});
