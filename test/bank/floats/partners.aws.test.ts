import { randomUUID } from 'node:crypto';
import { parseMoney } from '../../../lambdas/money/amount';
import type { BalanceReading, PartnerMovement } from '../../../lambdas/partners/balance-port';
import * as rail from '../../../lambdas/partners/pawapay/adapter';
import * as balance from '../../../lambdas/partners/pawapay/balance';
import { SANDBOX_PARTNERS } from '../../../lambdas/partners/sandbox/names';
import * as sandboxRail from '../../../lambdas/partners/sandbox/rail';
import { resolveConfig } from '../../../lib/constructs/config';
import { balanceChecks, type BalanceHarness, samplePayment } from '../../../lib/testing/conformance';
import { PawapayStandIn } from '../../partners/pawapay/stand-in';
import { memoryRecords } from '../../partners/support/memory-records';
import { TestClock } from '../../support/clock';
import { openFloats } from './world';

// A trial balance makes a query for each partition, and these tests take many.
jest.mock('../../../lambdas/ledger/layout', () => ({
  ...jest.requireActual('../../../lambdas/ledger/layout'),
  TOTALS_PARTITIONS: 2,
}));

const KES = 'asset.float.bank.KES';
const HOUR = 3_600_000;
const kes = (amount: string) => ({ amount, currency: 'KES' });

let pawapay: PawapayStandIn;

beforeEach(async () => void (pawapay = await PawapayStandIn.start()));
afterEach(() => pawapay.server.stop());

function pawapayAdapter(context) {
  const options = {
    baseUrl: pawapay.server.url,
    product: 'payouts',
    providers: { KES: 'MPESA_KEN' },
    timeoutSeconds: 50,
  } as const;
  const connections = { fetch, secret: () => async () => pawapay.token };
  const own = { ...context, resources: { callbackUrl: 'https://api.invalid/v1/callbacks/pawapay' } };
  pawapay.wallets.clock = context.clock;
  return {
    ...rail.createAdapter(options, own, connections),
    ...balance.createAdapter(options, own, connections),
  };
}

function harnessOf(
  change = (reading: BalanceReading) => reading,
): BalanceHarness<ReturnType<typeof samplePayment>> {
  const clock = new TestClock();
  const adapter = pawapayAdapter({ name: 'pawapay', clock, records: memoryRecords() });
  const refused = new Set<string>();
  pawapay.wallets.book('KEN', 'Top up', '900000.00');
  return {
    adapter: () => ({ ...adapter, balance: (request) => adapter.balance(request).then(change) }),
    arrange(scenario) {
      const request = samplePayment({ acceptedAt: clock.now() });
      if (scenario === 'refused') refused.add(request.key);
      return request;
    },
    advance: ({ key, transferId }) =>
      pawapay.finish(transferId, refused.has(key) ? 'RECIPIENT_NOT_FOUND' : undefined),
    held: () => ({ amountMinor: pawapay.wallets.balanceOf('KEN'), currency: 'KES' }),
    now: () => clock.now(),
    catchUp: () => clock.advance(HOUR),
  };
}

describe("pawaPay's balance", () => {
  for (const check of balanceChecks) test(check.name, () => check.run(harnessOf()));

  test.each([
    ['forgets its fees', 'taken and fees', (reading) => ({ ...reading, fees: [] })],
    [
      'renames its fees',
      'booked twice',
      (reading) => ({ ...reading, fees: reading.fees.map((fee) => ({ ...fee, id: randomUUID() })) }),
    ],
    ['misdates its balance', 'not that of asOf', (reading) => ({ ...reading, asOf: reading.asOf + 1 })],
  ])('the checks fail an adapter that %s', async (_, message, change) => {
    const harness = harnessOf(change);
    const all = async () => {
      for (const check of balanceChecks) await check.run(harness);
    };
    await expect(all()).rejects.toThrow(message);
  });

  test('knows what a payout of weeks ago took, and the balance of a wallet that has been idle since', async () => {
    const harness = harnessOf();
    const request = await harness.arrange('accepted');
    await harness.adapter().send(request);
    for (let hour = 0; hour < 40 * 24; hour++) await harness.catchUp();
    const reading = await harness.adapter().balance!({
      currency: 'KES',
      at: harness.now(),
      since: harness.now(),
    });
    expect(reading.accounts).toEqual([
      { name: "pawaPay's KEN wallet in KES", balance: await harness.held() },
    ]);
    expect(await reading.taken!(request)).toEqual(request.receive);
  });

  const read = async (rewrite: (csv: string) => string | Buffer) => {
    const harness = harnessOf();
    const since = harness.now();
    pawapay.wallets.book('KEN', 'Payout', '-100.50', randomUUID());
    pawapay.wallets.book('KEN', 'Payout pass through fees', '-2.00', randomUUID());
    pawapay.wallets.rewrite = rewrite;
    await harness.catchUp();
    return harness.adapter().balance!({ currency: 'KES', at: harness.now(), since });
  };

  test.each([
    ['not packed', (csv) => Buffer.from(csv)],
    ['with a byte order mark and CRLF', (csv) => `\uFEFF${csv.replaceAll('\n', '\r\n')}`],
    [
      'oldest line first',
      (csv) =>
        csv.trim().split('\n').slice(0, 1).concat(csv.trim().split('\n').slice(1).reverse()).join('\n'),
    ],
    [
      'with ISO times and more zeros',
      (csv) =>
        csv.replace(/ (\d\d:\d\d:\d\d)/g, 'T$1.000Z').replace(/\.\d\d,/g, (end) => end.replace(',', '00,')),
    ],
  ])('reads a statement %s', async (_, rewrite) => {
    expect(await read(rewrite)).toMatchObject({
      accounts: [{ balance: parseMoney(kes('899897.50')) }],
      fees: [{ amount: parseMoney(kes('2.00')) }],
    });
  });

  test('rounds once where the statement has more decimals than the currency', async () => {
    const harness = harnessOf();
    const since = harness.now();
    for (let round = 0; round < 3; round++)
      pawapay.wallets.book('KEN', 'Payout PawaPay fees', '-2.00', randomUUID());
    pawapay.wallets.rewrite = (csv) =>
      csv
        .replaceAll('-2.00', '-2.005')
        .replace('899998.00', '899997.995')
        .replace('899996.00', '899995.99')
        .replace('899994.00', '899993.985');
    await harness.catchUp();

    const { accounts, fees } = await harness.adapter().balance!({
      currency: 'KES',
      at: harness.now(),
      since,
    });

    expect([
      accounts[0]!.balance.amountMinor,
      fees!.reduce((sum, { amount }) => sum + amount.amountMinor, 0n),
    ]).toEqual([89_999_399n, 601n]);
  });

  test.each([
    ['no column "balance"', (csv) => csv.replace('Balance', 'Saldo')],
    ['a payout with no minus sign', (csv) => csv.replaceAll(',-', ',')],
    ['an amount that is not one of KES', (csv) => csv.replace('-100.50', '"-100,50"')],
    ['a time that is not like', (csv) => csv.replace('2026-03-02', '02/03/2026')],
    ['a broken or unfinished line', (csv) => csv.slice(0, csv.indexOf('254712345678') + 12)],
    ['a broken or unfinished line', () => Buffer.from([0x1f, 0x8b, 8, 0, 0])],
    ['no header', () => ''],
  ])('refuses a statement with %s, and quotes none of it', async (cause, rewrite) => {
    const error = await read(rewrite).catch((thrown) => thrown);
    expect(error.message).toContain(cause);
    expect(`${error.stack}`).not.toContain('254712345678');
  });
});

/** The sandbox, in which the rails of these names report a balance of the KES float. */
function configWith(...names: string[]) {
  const { partners, ...config } = resolveConfig({});
  const rails = Object.fromEntries(names.map((name) => [name, partners[SANDBOX_PARTNERS.rail]!]));
  return {
    ...config,
    partners: { ...partners, ...rails },
    outsideBalances: { [KES]: { bankAccounts: [], partners: names } },
  };
}

test('two partners on one wallet count it once and book each fee once, across repeats and an outage', async () => {
  const module = { port: 'rail', createAdapter: (_, context) => pawapayAdapter(context) } as const;
  const { clock, book, daily, standing, operator, cases } = await openFloats(
    configWith('payouts', 'remittances'),
    {},
    { payouts: module, remittances: module },
  );
  const { wallets } = pawapay;
  wallets.clock = clock;
  clock.set('2026-03-01T09:00:00Z');
  wallets.book('KEN', 'Top up', '1000.00');
  wallets.book('KEN', 'Payout PawaPay fees', '-9.00', randomUUID());
  await book(KES, '991.00');
  clock.set('2026-03-02T09:00:00Z');
  const id = randomUUID();
  for (const amount of ['-1.00', '-1.00', '0.25']) wallets.book('KEN', 'Payout PawaPay fees', amount, id);
  clock.set('2026-03-03T02:00:00Z');
  for (let round = 0; round < 2; round++) await daily();

  wallets.book('KEN', 'Payout PawaPay fees', '-3.00', randomUUID());
  clock.set('2026-03-04T02:00:00Z');
  pawapay.faults.push(() => ({ status: 503 }));
  await daily();
  expect(await standing(KES)).toMatchObject({
    reconciledThrough: '2026-03-02',
    isOutOfDate: true,
    problem: expect.stringContaining('HTTP 503'),
  });
  clock.set('2026-03-06T02:00:00Z');
  await daily();

  expect(await standing(KES)).toMatchObject({
    reconciledThrough: '2026-03-05',
    problem: null,
    latest: { outside: kes('986.25') },
  });
  const { data } = await operator.get('/v1/ledger/journals?kind=rail_fee');
  expect(
    data
      .map(({ effectiveOn, entries }) => `${effectiveOn} ${entries[0].direction} ${entries[0].amount}`)
      .sort(),
  ).toEqual([
    '2026-03-02 credit 0.25',
    '2026-03-02 debit 1.00',
    '2026-03-02 debit 1.00',
    '2026-03-03 debit 3.00',
  ]);
  expect(await cases()).toEqual([]);
});

test("a team's own rail needs to say only its present balance, and a payout under way then counts as taken", async () => {
  let heldMinor = 0n;
  const createAdapter = (options, context) => ({
    ...sandboxRail.createAdapter(options, context),
    balance: async ({ currency }) => ({
      asOf: context.clock.now(),
      accounts: [{ name: 'our bank', balance: { amountMinor: heldMinor, currency } }],
    }),
  });
  const name = SANDBOX_PARTNERS.rail;
  const { transfer, asOperator, standing, cases } = await openFloats(configWith(name), {
    [name]: { port: 'rail', createAdapter },
  });
  const { id, status } = await transfer({ simulate: 'payout_pending' });
  expect(status).toBe('processing');
  const [bought, paid] = [13_912_137n, 13_828_664n];
  const reconciled = async (amountMinor: bigint) => {
    heldMinor = amountMinor;
    await asOperator('floats reconcile');
    const { items, leftOver } = (await standing(KES)).latest;
    return [leftOver.amount, ...items.map(({ kind, transferId }) => transferId === id && kind)];
  };

  expect(await reconciled(bought - paid)).toEqual(['0.00', 'not_yet_booked']);
  // Without its movements, a settlement that has not come could not be told from a loss of that sum.
  expect(await reconciled(-paid)).toEqual(['-139121.37', 'not_yet_booked']);
  expect(await cases()).toMatchObject([{ reason: 'balance_mismatch', partner: name }]);
});

test('a loss shows at once, even if it is just what the settlement partner has yet to deliver', async () => {
  let [heldMinor, movements] = [0n, [] as PartnerMovement[]];
  const createAdapter = (options, context) => ({
    ...sandboxRail.createAdapter(options, context),
    balance: async ({ currency }) => ({
      asOf: context.clock.now(),
      accounts: [{ name: 'our bank', balance: { amountMinor: heldMinor, currency } }],
      movements,
    }),
  });
  const name = SANDBOX_PARTNERS.rail;
  const { transfer, asOperator, standing, clock } = await openFloats(configWith(name), {
    [name]: { port: 'rail', createAdapter },
  });
  const [bought, paid] = [13_912_137n, 13_828_664n];
  const figures = async (changeMinor: bigint) => {
    heldMinor += changeMinor;
    clock.advance(60_000);
    await asOperator('floats reconcile');
    const { settlementDue, leftOver } = (await standing(KES)).latest;
    return [settlementDue.amount, leftOver.amount];
  };
  await figures(0n);

  expect((await transfer()).status).toBe('completed');
  expect(await figures(-paid)).toEqual(['139121.37', '0.00']);

  movements = [{ id: 'top-up', at: clock.now(), amount: { amountMinor: bought, currency: 'KES' } }];
  expect(await figures(bought)).toEqual(['0.00', '0.00']);
  expect(await figures(-bought)).toEqual(['0.00', '-139121.37']);
});
