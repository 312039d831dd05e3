import { parse } from 'csv-parse/sync';
import { TrialBalance } from '../../lambdas/ledger/trial-balance';
import { parseBalance } from '../../lambdas/money/amount';
import { entries, refusal } from '../api/world';
import { saved } from '../cli/run';
import { openWorld, type World } from '../cli/world';

let world: World;

const kes = (amount: string) => ({ amount, currency: 'KES' });
const shown = (amounts) =>
  amounts.map(({ kind, amount, currency }) => [kind, amount, currency].join(' ').trim());
const report = (target: string) => world.operator.get(`/v1/reports/${target}`);
const post = (debit: string, credit: string, amount: string) =>
  world.operator.post('/v1/ledger/journals', { note: 'Treasury', entries: entries(debit, credit, amount) });

// Each transfer is the EUR 1,000.00 of docs/architecture.md: a fee of 4.85, a spread of KES 834.73, and gas.
beforeAll(async () => {
  world = await openWorld();
  world.clock.set('2026-02-28T23:59:00Z');
  const returned = await world.transfer();
  world.clock.set('2026-03-01T00:00:00Z');
  await world.transfer();
  await world.transfer({ simulate: 'payout_rejected' });
  await world.transfer({
    receiveCurrency: 'UGX',
    beneficiary: { name: 'David', type: 'mobile_money', phone: '0772123456' },
  });
  world.clock.set('2026-03-02T12:00:00Z');
  await world.operator.post(`/v1/transfers/${returned.id}/returns`, {
    amount: kes('138000.00'),
    reason: 'Closed',
  });
  await world.runSagas();
  const { id } = await world.transfer({ simulate: 'payout_unknown' });
  world.clock.advance(600_000);
  await world.aMinuteLater(id);
  const { caseId } = await world.aMinuteLater(id);
  await world.operator.post(`/v1/cases/${caseId}/actions`, { action: 'write_off', note: 'No answer' });
  await world.runSagas();
  await post('expense.audit_fee.EUR', 'asset.float.bank.EUR', '12.00');
  await post('asset.receivable.bank.EUR', 'asset.float.bank.EUR', '3.00');
  world.clock.set('2026-03-04T12:00:00Z');
  await world.transfer({ simulate: 'payout_pending' });
});

test('profit gives each corridor its own fees, spread, gas, shortfalls and write-offs', async () => {
  const { corridors } = await report('profit?from=2026-03-01&to=2026-03-02');

  expect(corridors.map(({ corridor, volume, lines }) => [corridor, shown(volume), shown(lines)])).toEqual([
    // One transfer was paid, and February's came back, so their fees, spread and volume cancel out.
    ['EUR-KES', [], ['gas -0.000234000000000000 ETH', 'shortfalls -286.64 KES', 'write_offs -138286.64 KES']],
    [
      'EUR-UGX',
      ['1000.00 EUR'],
      ['fees 4.85 EUR', expect.stringMatching(/^spread \d+ UGX$/), 'gas -0.000078000000000000 ETH'],
    ],
    ['other', [], ['other -12.00 EUR']],
  ]);
});

test('the total profit is what the journals themselves come to', async () => {
  const fromJournals: Record<string, bigint> = {};
  for (const { entries } of (await world.operator.pages('/v1/ledger/journals?from=2026-03-01')).flat())
    for (const { account, direction, amount, currency } of entries)
      if (/^(revenue|expense)/.test(account))
        fromJournals[currency] =
          (fromJournals[currency] ?? 0n) +
          parseBalance(amount, currency) * (direction === 'credit' ? 1n : -1n);

  const { from, to, total } = await report('profit');

  expect([from, to, shown(total.volume)]).toEqual(['2026-03-01', '2026-03-04', ['2000.00 EUR']]);
  expect(
    Object.fromEntries(total.net.map(({ amount, currency }) => [currency, parseBalance(amount, currency)])),
  ).toEqual(fromJournals);
});

test("a corridor's journals are those of its own transfers, and the rest are under other", async () => {
  const kindsOf = async (query: string) =>
    (await world.operator.pages(`/v1/ledger/journals?to=2026-03-02&${query}`)).flat().map(({ kind }) => kind);

  expect(await kindsOf('corridor=EUR-UGX&account=revenue.fee.corridor.EUR')).toEqual(['reserve']);
  expect(new Set(await kindsOf('corridor=other'))).toEqual(new Set(['deposit', 'manual']));
});

test('safeguarding counts money in transit as owed, and no receivable as held', async () => {
  const of = async (currency: string, query = '') =>
    (await report(`safeguarding${query}`)).currencies.find((each) => each.currency === currency);

  expect(await of('EUR')).toMatchObject({
    owed: { total: { amount: '3000.00' } },
    held: { total: { amount: '5985.00' } },
    notCounted: [{ account: 'asset.receivable.bank.EUR', amount: '3.00' }],
    surplus: { amount: '2985.00' },
    isShort: false,
  });
  // The write-off and the shortfall have taken more from the float than the spread left in it.
  expect(await of('KES')).toMatchObject({
    owed: { accounts: [{ account: 'liability.in_transit.KES', amount: '138286.64' }] },
    surplus: kes('-136903.82'),
    isShort: true,
  });
  expect(await of('ETH')).toMatchObject({ surplus: { amount: expect.stringMatching(/^-/) }, isShort: false });
  expect(await of('KES', '?asOf=2026-02-28')).toMatchObject({ surplus: kes('834.73'), isShort: false });
  expect(await world.asOperator('reports safeguarding')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/KES +138286\.64 +1382\.82 +-136903\.82 +short/),
  });
});

test("daily figures carry a float through a quiet day, and a day's refunds lower its volume", async () => {
  const { days } = await report('daily?from=2026-03-01&to=2026-03-04');

  expect(
    days.map(({ volume, floats }) => [
      shown(volume),
      floats.find(({ account }) => account === 'asset.float.bank.EUR').amount,
    ]),
  ).toEqual([
    [['2000.00 EUR'], '4000.00'],
    [['-1000.00 EUR'], '4985.00'],
    [[], '4985.00'],
    [['1000.00 EUR'], '5985.00'],
  ]);
});

test('a period that is backwards or over a year is refused', async () => {
  for (const query of ['from=2026-03-05', 'from=2025-01-01&to=2026-01-02'])
    expect(await world.operator.call('GET', `/v1/reports/summary?${query}`)).toMatchObject(
      refusal(400, 'invalid_request', 'from'),
    );
});

test.each(['to=0000-01-01', 'to=9999-12-31'])(
  'a period at the end of the calendar, %s, has an answer',
  async (query) => {
    expect((await report(`summary?${query}`)).days).toEqual([]);
  },
);

test('the summary export puts every movement under a code of the map, or writes nothing', async () => {
  const rules =
    'account,code\nasset,1000\nliability,2000\nequity,3000\nrevenue,4000\nrevenue.fee.coridor,4010\n';
  const run = (map: string) => world.asOperator(`reports summary --month 2026-02 --map ${saved(map)}`);

  expect(await run(rules)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('expense.network_fee.ETH'),
  });
  const { stdout, stderr } = await run(`${rules}expense,6000\n`);

  expect(stderr).toMatch(/^warning: line 6 .* maps revenue\.fee\.coridor/);
  const rows = parse<Record<string, string>>(stdout, { columns: true }).filter(
    ({ currency }) => currency === 'EUR',
  );
  expect(rows.map(({ date, code, debit, credit }) => [date, code, debit, credit])).toEqual([
    ['2026-02-28', '1000', '1000.00', ''],
    ['2026-02-28', '3000', '', '995.15'],
    ['2026-02-28', '4000', '', '4.85'],
  ]);
});

test('a day that has been folded gives the same figures without its shards being read', async () => {
  const { store, state } = world.service;
  const march = () => report('summary?from=2026-02-28&to=2026-03-04');
  const before = await march();
  // The 1st and the 3rd are folded, with gaps before and between them.
  for (const now of ['2026-03-02T02:00:00Z', '2026-03-04T13:00:00Z']) {
    world.clock.set(now);
    await new TrialBalance(store, state).closeDays();
  }

  expect(await march()).toEqual(before);
  const calls = world.database.calls;
  expect(shown((await report('profit?from=2026-03-01&to=2026-03-01')).total.volume)).toEqual(['2000.00 EUR']);
  expect(world.database.calls - calls).toBeLessThan(5);
});

test('a journal that is dated back counts on that day, and not on the day of its posting', async () => {
  await world.operator.post('/v1/ledger/journals', {
    note: 'A late invoice',
    effectiveOn: '2026-03-01',
    entries: entries('expense.audit_fee.EUR', 'asset.float.bank.EUR', '5.00'),
  });

  const { days } = await report('summary?from=2026-03-01&to=2026-03-04');

  const costOn = ({ day, entries }) => [
    day,
    entries.find(({ account }) => account === 'expense.audit_fee.EUR')?.amount,
  ];
  expect(days.map(costOn)).toEqual([
    ['2026-03-01', '5.00'],
    ['2026-03-02', '12.00'],
    ['2026-03-04', undefined],
  ]);
});
