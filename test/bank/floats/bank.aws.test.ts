import { resolveConfig } from '../../../lib/constructs/config';
import { eur, NEW_ACCOUNT } from '../../api/world';
import { camt053, OUR_IBAN } from '../../partners/sepa/bank-files';
import { BankAccount, EUR, openFloats } from './world';

// A trial balance makes a query for each partition, and these tests take many.
jest.mock('../../../lambdas/ledger/layout', () => ({
  ...jest.requireActual('../../../lambdas/ledger/layout'),
  TOTALS_PARTITIONS: 2,
}));

const SECOND_IBAN = 'NL91ABNA0417164300';

/** A float of EUR 1,000.00 since the first of March. It is now the tenth. */
async function open(props: object = { bankAccounts: { [OUR_IBAN]: EUR } }) {
  const world = await openFloats(resolveConfig(props));
  world.clock.set('2026-03-01T09:00:00Z');
  await world.book(EUR, '1000.00');
  const { id: accountId, fundingReference } = await world.client.post('/v1/accounts', NEW_ACCOUNT);
  const deposit = (day: string, amount: string, reference: string) => {
    world.clock.set(`${day}T16:00:00Z`);
    return world.operator.post(`/v1/accounts/${accountId}/deposits`, { amount: eur(amount), reference });
  };
  const today = (day = '2026-03-10') => world.clock.set(`${day}T09:00:00Z`);
  today();
  return { ...world, bank: new BankAccount(100_000n), fundingReference, deposit, today };
}

test('a closing balance that nothing explains opens one case, however often it is imported, until it is booked', async () => {
  const { importing, cases, book, asOperator, standing } = await open();
  const xml = new BankAccount(99_999_900n).statement('2026-03-02');
  const { stdout } = await importing(xml);
  const { json } = await importing(xml, '--json');

  const [found, ...others] = await cases();
  expect(others).toEqual([]);
  expect(found).toMatchObject({
    reason: 'balance_mismatch',
    amount: eur('998999.00'),
    details: { float: EUR },
  });
  expect(found.advice).toContain(`EUR 998,999.00 more in ${OUR_IBAN}`);
  expect(stdout).toMatch(/1 break\.[^]*balance_mismatch[^]*Left over +EUR 998,999\.00/);
  expect(json.statements[0].breaks).toEqual([{ reason: 'balance_mismatch', caseId: found.id }]);
  expect(await asOperator('floats reconcile')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(found.id),
  });

  await book(EUR, '998999.00', '2026-03-01');
  expect(await asOperator('floats reconcile')).toMatchObject({ code: 0 });
  expect(await cases()).toEqual([]);
  expect(await standing()).toMatchObject({
    reconciledThrough: '2026-03-02',
    latest: { ledger: eur('999999.00'), leftOver: eur('0.00'), items: [] },
  });
  const typo = await asOperator('floats balances asset.float.bank.EUX');
  expect(typo).toMatchObject({ code: 1, stderr: expect.stringContaining(`outside balance: ${EUR}`) });
});

test('names what is in transit either way, and stops believing a deposit that the bank never shows', async () => {
  const { importing, cases, bank, deposit, today, fundingReference, standing, operator } = await open();
  const early = await deposit('2026-03-02', '50.00', 'EARLY');
  const never = await deposit('2026-03-02', '70.00', 'NEVER');
  today();
  const monday = bank.statement('2026-03-02', [{ amount: '20.00', remittance: fundingReference }]);
  await importing(monday);
  await importing(bank.statement('2026-03-03', [{ amount: '50.00', bankRef: 'EARLY' }]));
  // By now the early deposit is matched, with an entry of the day after.
  await importing(monday);

  const [tuesday, first] = (await operator.get(`/v1/reconciliations/${EUR}`)).data;
  expect(first).toMatchObject({ status: 'reconciled', ledger: eur('1120.00'), outside: eur('1020.00') });
  expect(first.items).toMatchObject([
    { kind: 'not_yet_shown', journalId: never.id, amount: eur('-70.00') },
    { kind: 'not_yet_shown', journalId: early.id, amount: eur('-50.00') },
    { kind: 'not_yet_booked', amount: eur('20.00') },
  ]);
  expect(tuesday).toMatchObject({ status: 'reconciled', inTransit: eur('-50.00'), itemCount: 2 });
  await importing(bank.statement('2026-03-09'));
  expect(await cases()).toEqual([]);

  today('2026-03-11');
  await importing(bank.statement('2026-03-10'));
  expect(await cases()).toMatchObject([
    { reason: 'balance_mismatch', amount: eur('0.00'), advice: expect.stringContaining(never.id) },
  ]);
  expect(await standing()).toMatchObject({ reconciledThrough: '2026-03-09' });
});

test('an entry has its own case and no second one, and neither resolving nor dismissing it hides it', async () => {
  const { importing, cases, bank, standing, resolve, daily, today, operator } = await open();
  await importing(bank.statement('2026-03-02', [{ amount: '-0.01' }]));
  const [entry, ...others] = await cases();
  expect([entry.reason, others]).toEqual(['unmatched_debit', []]);

  await resolve(entry.id);
  await daily();
  expect(await standing()).toMatchObject({
    reconciledThrough: null,
    latest: {
      status: 'open_entries',
      unlinkedEntries: eur('-0.01'),
      items: [{ kind: 'open_entry', caseId: entry.id, ageDays: 0 }],
    },
  });

  await operator.post(`/v1/bank-entries/${entry.details.entryId}/dismiss`, { note: 'Not ours' });
  expect(await standing()).toMatchObject({ isOutOfDate: true });
  await daily();
  const [mismatch] = await cases();
  expect(mismatch).toMatchObject({ reason: 'balance_mismatch', amount: eur('-0.01') });

  await resolve(mismatch.id);
  await daily();
  expect(await cases()).toEqual([]);
  expect(await standing()).toMatchObject({ reconciledThrough: null });
  today('2026-03-11');
  await importing(bank.statement('2026-03-03'));
  expect(await cases()).toMatchObject([{ reason: 'balance_mismatch', details: { day: '2026-03-03' } }]);
});

test('a journal dated back into a reconciled day gives the float and the month one answer', async () => {
  const { importing, bank, book, standing, operator, today } = await open();
  today('2026-04-02');
  await importing(bank.statement('2026-03-31'));
  const answers = async () => [
    (await standing()).reconciledThrough,
    (await operator.get('/v1/ledger/months/2026-03')).blockers.some(({ code }) => /float|balance/.test(code)),
  ];
  expect(await answers()).toEqual(['2026-03-31', false]);

  await book(EUR, '5.00', '2026-03-20');

  expect([await answers(), (await standing()).isOutOfDate]).toEqual([[null, true], true]);
});

test('a missing statement opens one case, which closes when it comes, whatever overlaps it', async () => {
  const { importing, cases, bank, fundingReference, operator } = await open();
  const credit = (amount: string, bankRef: string) => ({ amount, bankRef, remittance: fundingReference });
  const [morning, evening] = [credit('5.00', 'AM'), credit('7.00', 'PM')];
  const monday = bank.statement('2026-03-02');
  const tuesday = bank.statement('2026-03-03', [morning, evening]);
  const wednesday = bank.statement('2026-03-04');
  await importing(monday);
  expect((await importing(wednesday)).stdout).toContain(
    'missing between S1 (2026-03-02) and S3 (2026-03-04)',
  );
  await importing(camt053([morning], { id: 'HALF', day: '2026-03-03', opening: '1000.00' }));
  const [found, ...others] = await cases();
  expect([found.advice, others]).toEqual([expect.stringContaining('missing between HALF'), []]);

  await importing(tuesday);
  await importing(camt053([evening], { id: 'REST', day: '2026-03-03', opening: '1005.00' }));
  expect([await cases(), (await cases('closed')).length]).toEqual([[], 1]);
  const days = (await operator.pages(`/v1/reconciliations/${EUR}?limit=2`)).flat();
  expect(days.map(({ day, status, outside }) => [day, status, outside.amount])).toEqual([
    ['2026-03-04', 'reconciled', '1012.00'],
    ['2026-03-03', 'reconciled', '1012.00'],
    ['2026-03-02', 'reconciled', '1000.00'],
  ]);
});

test('a skipped number is a gap although the balances agree, until a person says that there is none', async () => {
  const { importing, cases, bank, resolve, standing } = await open();
  await importing(bank.statement('2026-03-02'));
  await importing(bank.statement('2026-03-05', [], { sequence: 3 }));
  const [found] = await cases();
  expect(found).toMatchObject({ amount: eur('0.00'), details: { gaps: [{ after: 'S1', before: 'S2' }] } });

  await resolve(found.id);
  await importing(bank.statement('2026-03-09', [], { sequence: 4 }));
  expect([await cases(), (await standing()).reconciledThrough]).toEqual([[], '2026-03-09']);
});

test('two accounts behind one float are summed on a day that both reach', async () => {
  const { importing, cases, standing } = await open({
    bankAccounts: { [OUR_IBAN]: EUR, [SECOND_IBAN]: EUR },
  });
  const [first, second] = [new BankAccount(60_000n), new BankAccount(40_000n, SECOND_IBAN)];
  const { stdout } = await importing(first.statement('2026-03-03'));
  expect(stdout).toContain(`No imported statement of ${SECOND_IBAN} gives its balance on 2026-03-03`);
  await importing(second.statement('2026-03-02'));
  await importing(second.statement('2026-03-06'));

  expect(await cases()).toEqual([]);
  expect(await standing()).toMatchObject({
    problem: null,
    latest: {
      day: '2026-03-03',
      status: 'reconciled',
      sources: [{ balance: eur('600.00') }, { balance: eur('400.00') }],
    },
  });
});

test("books a bank's charge once, on its own day, and leaves one past the importer's threshold to a case", async () => {
  const controls = { approvalThresholds: { withdrawals: { EUR: '100' } } };
  const world = await openFloats(resolveConfig({ bankAccounts: { [OUR_IBAN]: EUR }, controls }));
  const charges = [
    { amount: '-2.50', isCharge: true },
    { amount: '-500.00', isCharge: true },
  ];
  const xml = new BankAccount().statement('2026-12-01', charges);
  world.clock.set('2026-12-02T09:00:00Z');
  expect((await world.importing(xml)).stdout).toContain('Booked 1 bank charge.');
  await world.importing(xml);

  const { accounts } = await world.operator.get('/v1/ledger/trial-balance?asOf=2026-12-01');
  expect(accounts).toContainEqual({ account: 'expense.bank_charge.EUR', currency: 'EUR', balance: '2.50' });
  expect(await world.cases()).toMatchObject([{ reason: 'bank_charge', amount: eur('500.00') }]);
});

test('without bankAccounts an import is as it was', async () => {
  const { importing, cases, bank, standings, asOperator } = await open({});
  const { json } = await importing(
    bank.statement('2026-03-02', [{ amount: '-2.50', isCharge: true }]),
    '--json',
  );
  expect(json.statements[0]).not.toHaveProperty('balance');
  expect([(await cases()).map(({ reason }) => reason), await standings()]).toEqual([['bank_charge'], []]);
  expect(await asOperator('floats reconcile')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('bankAccounts'),
  });
});
