import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { resolveConfig } from '../../lib/constructs/config';
import { eur } from '../api/world';
import { folder, HEADER, saved } from './run';
import { openWorld, type World } from './world';

const AMINA = 'Amina,0712345678,100.00,KES,March 2026';
const PETER = 'Peter,0722000111,200.00,KES,0042';

let world: World;
beforeAll(async () => void (world = await openWorld()));
afterEach(() => world.intercept());

const importing = (account: string, rows: string[], options = '') =>
  world.asClient(
    `transfers import ${saved([HEADER, ...rows].join('\n'))} --account ${account} --json ${options}`.trim(),
  );

/** As when the index behind the list lags, or the first run was long ago. */
function hideHistory() {
  world.intercept(async (route, serve) =>
    route.startsWith('GET /v1/transfers?') ? Response.json({ data: [], nextCursor: null }) : serve(),
  );
}

test('pays each of 100 rows once, though the import is killed and the file saved anew', async () => {
  const large = await openWorld();
  const account = await large.fundedAccount('20000.00');
  const people = Array.from({ length: 100 }, (_, at) => ({
    number: 712_300_000 + at,
    cents: `${at % 100}`.padStart(2, '0'),
  }));
  const first = saved(
    [HEADER, ...people.map(({ number, cents }) => `Worker,+254${number},10.${cents},KES,March`)].join('\n'),
  );
  const child = spawn(
    process.execPath,
    [
      '--require',
      require.resolve('tsx/cjs'),
      resolve('bin/counterpost.ts'),
      'transfers',
      'import',
      first,
      '--account',
      account,
    ],
    { cwd: folder, env: { ...process.env, ...large.envFor(large.client.token!) }, stdio: 'ignore' },
  );
  let accepted = 0;
  large.intercept(async (route, serve) => {
    const reply = await serve();
    // The transfer exists, and the importer never hears of it.
    if (route === 'POST /v1/transfers' && ++accepted === 40) child.kill('SIGKILL');
    return reply;
  });
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);

  const resorted = people.toReversed().map(({ number, cents }) => `Worker;${number};10,${cents};KES;March`);
  const second = saved(['\ufeffPayroll;;;;', HEADER.replaceAll(',', ';'), ...resorted].join('\r\n'));
  const { code, json } = await large.asClient(`transfers import ${second} --account ${account} --json`);

  expect(code).toBe(0);
  expect(json.alreadySent).toBeGreaterThanOrEqual(40);
  expect(json.alreadySent).toBeLessThan(50);
  expect(json.sent + json.alreadySent).toBe(100);
  const paid = (await large.transfersOf(account)).map(
    ({ beneficiary, send }) => `${beneficiary.phone} ${send.amount}`,
  );
  expect(paid.sort()).toEqual(people.map(({ number, cents }) => `+254${number} 10.${cents}`));
});

test('sends nothing if any row is bad, outside the limits or without a corridor', async () => {
  const account = await world.fundedAccount('9000.00');
  const bad = [
    'A,0733000001,0.30,KES,M',
    'B,0733000002,2000,KES,M',
    'C,0733000003,3000,KES,M',
    'D,0733000004,5,TZS,M',
  ];
  const { code, json } = await importing(account, [AMINA, ...bad]);
  expect(code).toBe(1);
  expect(json.error.problems).toEqual([
    { line: 3, message: expect.stringContaining('does not cover the fee') },
    { line: 4, message: expect.stringContaining('at most KES 250,000.00') },
    { line: 5, message: expect.stringContaining('at most KES 250,000.00') },
    { line: 6, message: expect.stringContaining('no corridor from EUR') },
  ]);
  expect(await world.transfersOf(account)).toEqual([]);
});

test('asks for the details that a corridor requires, and sends them', async () => {
  const corridors = [{ ...resolveConfig({}).corridors[0]!, requires: ['purpose' as const] }];
  const strict = await openWorld({ config: { corridors } });
  const account = await strict.fundedAccount();
  const run = (content: string) => strict.asClient(`transfers import ${saved(content)} --account ${account}`);
  expect((await run(`${HEADER}\n${AMINA}`)).stderr).toContain('Line 2: EUR-KES needs purpose');
  expect(await run(`${HEADER},purpose\n${AMINA},SALARY`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Sent 1,'),
  });
});

test('needs funds for the rows that are left, and a dry run sends none', async () => {
  const account = await world.fundedAccount('250.00');
  expect((await importing(account, [AMINA, PETER])).json.error.message).toContain('EUR 50.00 more');
  const dry = await importing(account, [AMINA, PETER], '--dry-run');
  expect(dry).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('EUR 50.00 more'),
    json: { rows: [{}, {}] },
  });
  expect(await world.transfersOf(account)).toEqual([]);

  await importing(account, [AMINA]);
  await world.runSagas();
  await world.operator.post(`/v1/accounts/${account}/deposits`, {
    amount: eur('50.00'),
    reference: 'top-up',
  });
  expect((await importing(account, [AMINA, PETER])).json).toMatchObject({ sent: 1, alreadySent: 1 });
  await world.runSagas();
  expect(await world.balanceOf(account)).toBe('0.00');
});

test('pays nobody again after an edit, whether or not the earlier transfers are listed', async () => {
  const account = await world.fundedAccount();
  await importing(account, [AMINA, PETER]);
  const [renamed, raised] = [AMINA.replace('Amina', 'Amina W.'), AMINA.replace('100', '110')];
  const unpadded = PETER.replace('0042', '42');

  expect((await importing(account, [unpadded, renamed])).json).toMatchObject({ sent: 0, alreadySent: 2 });
  expect((await importing(account, [raised])).stderr).toContain('was sent EUR 100.00');
  expect((await importing(account, [AMINA.replace('March 2026', 'Mar-26')])).stderr).toContain(
    'rewriting of "March 2026"',
  );
  expect((await importing(account, [AMINA.replace('0712345678', '0712345679')])).stderr).toContain(
    'was sent to +254712345678 under this reference',
  );
  hideHistory();
  expect((await importing(account, [PETER, AMINA])).json).toMatchObject({ sent: 0, alreadySent: 2 });
  expect(await importing(account, [raised, unpadded])).toMatchObject({
    code: 1,
    json: { sent: 0, refused: 2 },
  });
  expect(await world.transfersOf(account)).toHaveLength(2);

  expect((await importing(account, [AMINA.replace('March', 'April')])).json).toMatchObject({ sent: 1 });
});

test('pays a namesake who is listed beside the first, and says which rows it passed over', async () => {
  const account = await world.fundedAccount();
  await importing(account, [AMINA]);
  expect(await importing(account, [AMINA, AMINA.replace('0712345678', '0712345679')])).toMatchObject({
    json: { sent: 1, alreadySent: 1 },
    stderr: expect.stringMatching(/1 row had been sent before, the first on \d{4}-\d\d-\d\d/),
  });
});

test('sends a refunded row again only when told to, and then once', async () => {
  const account = await world.fundedAccount();
  const { rows } = (await importing(account, [AMINA, PETER])).json;
  await world.client.post(`/v1/transfers/${rows[0].transferId}/cancel`);
  await world.runSagas();
  expect(await importing(account, [AMINA, PETER])).toMatchObject({
    code: 1,
    json: { sent: 0, rows: [{ status: 'rejected' }, { status: 'completed' }] },
  });

  expect((await importing(account, [AMINA, PETER], '--retry-refunded')).json).toMatchObject({ sent: 1 });
  await world.runSagas();
  expect(await importing(account, [AMINA, PETER], '--wait')).toMatchObject({ code: 0, json: { sent: 0 } });
  hideHistory();
  expect((await importing(account, [AMINA, PETER], '--retry-refunded')).json).toMatchObject({ sent: 0 });
  await world.runSagas();
  expect(await world.balanceOf(account)).toBe('700.00');
});

test('stops when the corridor is paused part of the way, and goes on from there', async () => {
  const account = await world.fundedAccount();
  const setPaused = (paused: boolean) => world.operator.ok('PATCH', '/v1/corridors/EUR-KES', { paused });
  world.intercept(async (route, serve) => {
    const reply = await serve();
    if (route === 'POST /v1/transfers') await setPaused(true);
    return reply;
  });
  const stopped = await importing(account, [AMINA, PETER], '--concurrency 1');
  world.intercept();
  await setPaused(false);
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining('Stopped after 1 of 2 rows') });
  expect(await importing(account, [AMINA, PETER], '--timeout 0')).toMatchObject({
    code: 4,
    json: { sent: 1, alreadySent: 1 },
  });
});
