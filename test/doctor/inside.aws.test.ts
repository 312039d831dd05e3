import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { policyOf } from '../../lambdas/controls/policy';
import { ADDRESSES_VARIABLE } from '../../lambdas/doctor/definition';
import { doctorHandler } from '../../lambdas/doctor/handler';
import { parseRate } from '../../lambdas/money/rate';
import { setRates } from '../../lambdas/pricing/rates';
import { resolveConfig } from '../../lib/constructs/config';
import { storeSecrets } from '../partners/support/context';
import { TestClock } from '../support/clock';
import { openTables, type TestTables } from '../support/tables';

const sandbox = resolveConfig({});
const clock = new TestClock();
let tables: TestTables;
/** Stands in for AWS on each write. */
let onWrite: ((send: () => Promise<unknown>) => Promise<unknown>) | undefined;

beforeAll(async () => {
  const client = new DynamoDBClient({});
  client.middlewareStack.add(
    (next, { commandName }) =>
      (args) =>
        (onWrite && /^(Update|Delete|Transact)/.test(commandName!)
          ? onWrite(() => next(args))
          : next(args)) as never,
    { step: 'initialize' },
  );
  tables = await openTables({ client, clock });
  process.env[ADDRESSES_VARIABLE] = '{}';
});
afterEach(() => (onWrite = undefined));

async function ask(request: object, setup: object = {}, secrets = {}) {
  const names = { state: tables.state.name, journals: tables.journals.name, partners: tables.partners.name };
  const handler = doctorHandler(
    { config: sandbox, tables: names, ...setup },
    { workflow: 'standard', secrets },
    tables.store,
  );
  return JSON.parse(JSON.stringify(await handler(request as never)));
}

const one = (result: string, words: string) => [{ result, detail: expect.stringContaining(words) }];
const awsError = (name: string, more = {}) =>
  Promise.reject(Object.assign(new Error(name), { name, ...more }));

describe('iam_refusals', () => {
  test('fails where IAM allows the writes, and has changed nothing', async () => {
    const { store, state, journals, client } = tables;
    await store.commit(() => [
      journals.put({ pk: 'doctor#', sk: 'none', doctor: 1 }),
      state.put({ pk: 'account#doctor', sk: 'none', doctor: 1 }),
    ]);
    const everything = () =>
      Promise.all(
        [state, journals].map(
          async ({ name }) => (await client.send(new ScanCommand({ TableName: name }))).Items,
        ),
      );
    const before = await everything();

    expect(await ask({ probe: 'refusals' })).toMatchObject(
      one('failed', 'change a journal, and delete a journal, and change a balance'),
    );
    expect(await everything()).toEqual(before);
  });

  test('passes on a refusal by IAM, and on no other error', async () => {
    onWrite = () => awsError('AccessDeniedException');
    expect(await ask({ probe: 'refusals' })).toMatchObject(one('passed', 'IAM did not let'));
    onWrite = () => awsError('ResourceNotFoundException');
    expect(await ask({ probe: 'refusals' })).toMatchObject(one('failed', 'ResourceNotFoundException'));
  });
});

describe('transaction_conflict', () => {
  const cancelled = (Code: string) =>
    awsError('TransactionCanceledException', { CancellationReasons: [{ Code }] });
  const onFirstWrite = (fault: NonNullable<typeof onWrite>) => {
    onWrite = (send) => ((onWrite = undefined), fault(send));
    return ask({ probe: 'conflict' });
  };

  test('is skipped where nothing conflicts', async () => {
    expect(await ask({ probe: 'conflict' })).toMatchObject(one('skipped', 'met a conflict'));
  });

  test('passes when a conflict is retried and counts once', async () => {
    expect(await onFirstWrite(() => cancelled('TransactionConflict'))).toMatchObject(
      one('passed', 'each of 8 counted once'),
    );
  });

  test('fails when a cancelled transaction took effect, or the reason is not one that is retried', async () => {
    const applied = (send) => send().then(() => cancelled('TransactionConflict'));
    expect(await onFirstWrite(applied)).toMatchObject(one('failed', 'read 9 and 9'));
    expect(await onFirstWrite(() => cancelled('Conflict'))).toMatchObject(one('failed', 'Do not go live'));
  });
});

test('rates fail while one is missing or too old', async () => {
  const timing = { ...sandbox.timing, maxRateAgeSeconds: 900 };
  const config = { ...sandbox, corridors: sandbox.corridors.slice(0, 1), defaultRates: {}, timing };
  const rates = () => ask({ probe: 'rates' }, { config });
  expect(await rates()).toMatchObject(one('failed', 'EUR/KES is not set, EUR/USDC is not set'));

  const pairs = ['KES', 'USDC'].map((to) => ({ from: 'EUR', to, rate: parseRate('1.5') }));
  await setRates({ ...tables, config }, pairs, 'feed');
  clock.advance(900_000);
  expect(await rates()).toMatchObject(one('passed', '2 pairs'));
  clock.advance(1);
  expect(await rates()).toMatchObject(one('failed', 'EUR/KES is 901 s old'));
});

test('trials are offered only where no real partner and no approver is needed', async () => {
  const [kenya, uganda, kuwait, pounds] = sandbox.corridors;
  const corridors = [{ ...kenya, rail: 'real' }, { ...uganda, settlement: 'real' }, kuwait, pounds];
  const controls = { approvalThresholds: { deposits: { EUR: '1' }, withdrawals: { EUR: '1' } } };
  const offered = async (mode: string) =>
    (
      await ask(
        { probe: 'facts' },
        { config: { ...sandbox, corridors, policy: policyOf(controls), mode } },
        { real: [] },
      )
    ).trialCorridors;

  expect(await offered('sandbox')).toEqual([{ id: 'EUR-KWD', settles: true }]);
  expect(await offered('live')).toEqual([]);
});

describe("a team's own adapter", () => {
  async function checksOf(adapter: object) {
    const resources = {
      sandbox_rail: { ...(await storeSecrets({ token: 's3cret-value' })), absent: 'team/absent' },
    };
    const adapters = { sandbox_rail: { port: 'rail', createAdapter: () => adapter } };
    return ask(
      { probe: 'partner', partner: 'sandbox_rail' },
      { adapters, resources },
      { sandbox_rail: ['token', 'absent'] },
    );
  }

  test('has its secrets read, and is skipped if it has no checks', async () => {
    expect(await checksOf({})).toMatchObject([
      { name: 'sandbox_rail.secret.token', result: 'passed' },
      { name: 'sandbox_rail.secret.absent', ...one('failed', 'Store team/absent as plain text')[0] },
      { name: 'sandbox_rail.adapter', result: 'skipped' },
    ]);
  });

  test('is given its corridors', async () => {
    const checks = async ({ corridors: [first] }) => [
      { name: 'limits', result: 'passed', detail: `${first.id} ${first.maxReceive.amountMinor}` },
    ];
    expect((await checksOf({ checks })).at(-1)).toEqual({
      name: 'sandbox_rail.limits',
      result: 'passed',
      detail: 'EUR-KES 25000000',
    });
  });

  test('fails by throwing, and a secret that it quotes is not shown', async () => {
    const checks = () => Promise.reject(new Error('Bad header s3cret-value'));
    expect((await checksOf({ checks })).slice(-1)).toMatchObject(one('failed', 'Bad header [secret].'));
  });
});
