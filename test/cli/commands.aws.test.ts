import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stackFile, writeStack } from '../../lib/cli/stack-file';
import { camt053 } from '../partners/sepa/bank-files';
import { cli, folder, saved } from './run';
import { openWorld, type World } from './world';

let world: World;
beforeAll(async () => void (world = await openWorld()));
afterEach(() => world.intercept());

const sending = (account: string) =>
  `transfers send --account ${account} --amount 100 --to kes --name Amina --phone 0712345678`;

/** Sagas move whenever the CLI asks after a transfer. */
function runSagasOnPolling() {
  world.intercept(async (route, serve) => {
    if (route.startsWith('GET /v1/transfers/')) await world.runSagas();
    return serve();
  });
}

test("opens, funds and sends with the local stack's keys, each command taking the one it needs", async () => {
  const state = join(folder, '.local');
  const [clientKey, otherClientKey, operatorKey] = [
    world.client.token!,
    world.other.token!,
    world.operator.token!,
  ];
  mkdirSync(state);
  writeStack(stackFile(state), {
    apiUrl: world.url,
    clientKey,
    otherClientKey,
    operatorKey,
    awsEndpoint: '',
    stackName: '',
    outputs: {},
  });
  runSagasOnPolling();

  const { id: account } = (await cli('accounts create --currency eur --holder Lena --json')).json;
  expect((await cli(`accounts deposit ${account} 250 --reference B1`)).stdout).toContain(
    'deposit of EUR 250.00',
  );
  const sent = await cli(`${sending(account)} --wait --json`);
  expect(sent).toMatchObject({ code: 0, json: { status: 'completed' } });
  const refunded = await cli(`${sending(account)} --simulate payout_rejected --wait`);
  expect(refunded).toMatchObject({ code: 1, stdout: expect.stringContaining('account_closed') });

  expect((await cli(`transfers get ${sent.json.id} --journals`)).stdout).toMatch(
    /reserve +liability\.customer\.\S+ +100\.00/,
  );
  expect((await cli(`transfers list --account ${account} --status completed --json`)).json.data).toEqual([
    sent.json,
  ]);
  expect((await cli(`transfers list --account ${account} --limit 1 --json`)).json).toMatchObject({
    data: [{}],
    hasMore: true,
  });
  expect((await cli(`accounts entries ${account}`)).stdout).toContain('-100.00');
  expect((await cli('accounts list')).stdout).toContain('EUR 150.00  Lena');
  await cli(`accounts freeze ${account}`);
  expect((await cli(`${sending(account)} --json`)).json.error.code).toBe('account_frozen');
  rmSync(state, { recursive: true });
});

test('tells a transfer under way from one that failed, and cancels it', async () => {
  const account = await world.fundedAccount();
  const { code, json } = await world.asClient(
    `${sending(account)} --simulate payout_pending --timeout 0 --json`,
  );
  expect([code, json.status]).toEqual([4, 'processing']);
  await world.runSagas();
  runSagasOnPolling();
  expect(await world.asClient(`transfers cancel ${json.id} --wait --json`)).toMatchObject({
    code: 0,
    json: { status: 'compensated' },
  });
  expect(await world.balanceOf(account)).toBe('1000.00');
});

test('when every reply is lost, gives the key with which to send again and pay once', async () => {
  const account = await world.fundedAccount();
  world.intercept(async (route, serve) => {
    const reply = await serve();
    return route.startsWith('POST') ? undefined : reply;
  });
  const { code, json } = await world.asClient(`${sending(account)} --json`);
  expect([code, json.error.code]).toEqual([3, 'outcome_unknown']);
  world.intercept();
  expect(
    (await world.asClient(`${sending(account)} --idempotency-key ${json.error.idempotencyKey}`)).code,
  ).toBe(0);
  expect(await world.transfersOf(account)).toHaveLength(1);
});

test('retries stuck transfers in bulk, oldest first, and leaves alone what the action does not fit', async () => {
  const stuck = [];
  for (let each = 0; each < 3; each++) {
    const { id } = await world.transfer({ simulate: 'recovery_down' });
    stuck.push(await world.aMinuteLater(id));
    await world.operator.post(`/v1/sandbox/transfers/${id}/actions`, { action: 'heal' });
  }
  const review = await world.transfer({ simulate: 'screening_review' });
  const open = async () => (await world.asOperator('cases list --json')).json.data.length;
  expect((await world.asOperator(`cases get ${stuck[0].caseId}`)).stdout).toMatch(
    /Still to undo +swap, reserve/,
  );

  expect((await world.asOperator('cases act retry --all --note healed --dry-run')).stdout).toContain(
    'Would take retry on 3 cases',
  );
  expect(await open()).toBe(4);
  const first = await world.asOperator(
    'cases act retry --partner sandbox_chain --limit 1 --note healed --json',
  );
  expect(first.json.cases).toMatchObject([{ id: stuck[0].caseId, outcome: 'done' }]);
  const rest = await world.asOperator('cases act retry --all --rate 100 --note healed --json');
  expect(rest).toMatchObject({
    code: 0,
    json: { cases: [{ outcome: 'done' }, { outcome: 'done' }, { outcome: 'skipped' }] },
  });
  await world.runSagas();
  for (const { accountId } of stuck) expect(await world.balanceOf(accountId)).toBe('1000.00');

  expect((await world.asOperator(`cases act retry ${review.caseId} --note no`)).code).toBe(1);
  expect((await world.asOperator(`cases act decline ${review.caseId} --note listed`)).code).toBe(0);
  expect(await open()).toBe(0);
});

test('creates a key that works until it is revoked', async () => {
  const { json: key } = await world.asOperator('keys create --name auditor --scopes read --json');
  const reading = () => cli('rates list', world.envFor(key.key));
  expect((await reading()).stdout).toContain('EUR/KES');
  expect((await cli('rates set EUR/KES=1 --json', world.envFor(key.key))).json.error.status).toBe(403);
  await world.asOperator(`keys revoke ${key.id}`);
  expect((await reading()).code).toBe(1);
  expect((await world.asOperator('keys list')).stdout).toMatch(/auditor +operator +read .*UTC .*UTC/);
});

test('sets rates and pauses a corridor', async () => {
  expect((await world.asOperator('rates set EUR/UGX=4000 EUR/KWD=0.33')).stdout).toMatch(
    /EUR\/UGX +4000 .*ops-ada/,
  );
  await world.asOperator('corridors pause EUR-UGX');
  expect((await world.asClient('corridors list')).stdout).toMatch(/EUR-UGX +paused/);
});

test('imports a statement once, and then finds the deposit that it did not show', async () => {
  const books = await openWorld();
  books.clock.set('2026-03-02T09:00:00Z');
  const account = await books.fundedAccount();
  await books.asOperator(`accounts deposit ${account} 50 --reference INV-77`);
  const file = saved(camt053([{ amount: '50.00', remittance: 'INV-77' }, { amount: '-12.00' }]));

  expect((await books.asOperator(`statements import ${file} --json`)).json.statements).toMatchObject([
    { changed: true, matched: { deposit: 1 }, breaks: [{ entry: 2 }] },
  ]);
  expect((await books.asOperator(`statements import ${file}`)).stdout).toContain('nothing changed');
  const unseen = await books.asOperator(
    'statements unseen --account asset.float.bank.EUR --to 2026-03-02 --json',
  );
  expect(unseen.json.data).toMatchObject([{ amount: { amount: '1000.00' } }]);
});
