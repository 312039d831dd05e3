import { resolveConfig } from '../../lib/constructs/config';
import { EUR, openFloats } from '../bank/floats/world';
import { OUR_IBAN } from '../partners/sepa/bank-files';
import { statementXml } from '../reconciliation/statement-xml';

// A trial balance makes a query for each partition, and these tests take many.
jest.mock('../../lambdas/ledger/layout', () => ({
  ...jest.requireActual('../../lambdas/ledger/layout'),
  TOTALS_PARTITIONS: 2,
}));

const MARCH = '/v1/ledger/months/2026-03';
const RECONCILED = { bankAccounts: { [OUR_IBAN]: EUR } };

/** The float has EUR 1,000.00 from 31 March, which is sealed. That day's statement has two pages, each with a deposit. */
async function open(props: object) {
  const world = await openFloats(resolveConfig(props));
  world.clock.set('2026-03-31T09:00Z');
  await world.book(EUR, '1000.00');
  const { fundingReference } = await world.client.post('/v1/accounts', {
    currency: 'EUR',
    holder: { name: 'Lena Fischer' },
  });
  world.clock.set('2026-04-01T09:00Z');
  await world.seal();
  const day = '2026-03-31';
  return {
    ...world,
    page: (page: number) =>
      world.importing(
        statementXml({
          ...{ page, isLastPage: page === 2, opening: 90_000 + page * 10_000, closedOn: day },
          entries: [{ cents: 10_000, day, bankRef: `B${page}`, narrative: fundingReference }],
        }),
      ),
    blockers: async () => (await world.operator.get(MARCH)).blockers.map(({ code }) => code),
  };
}

test.each([
  ['is reconciled', RECONCILED, [1, 2], ['float_not_reconciled', 'statement_incomplete']],
  ['has no outside balance', {}, [2, 1], ['statement_incomplete']],
])(
  "a month is blocked until all a statement's pages are in, where its float %s",
  async (_, props, [first, second], codes) => {
    const { page, blockers, operator } = await open(props);
    await page(first!);
    expect(await blockers()).toEqual(codes);
    expect((await operator.call('POST', `${MARCH}/close`)).body.code).toBe('month_blocked');

    await page(second!);
    expect((await operator.post(`${MARCH}/close`)).close.accepted).toEqual([]);
  },
);

test('Floats and Months give one answer before a journal is dated back, at once after it, and once it is reversed', async () => {
  const world = await open(RECONCILED);
  const answers = async () => {
    const { reconciledThrough, caseId } = await world.standing();
    return [reconciledThrough >= '2026-03-31' && !caseId, (await world.blockers()).length === 0];
  };
  await world.page(1);
  await world.page(2);
  expect(await answers()).toEqual([true, true]);

  const { id } = await world.book(EUR, '-0.01', '2026-03-30', 'expense.write_off');
  expect(await answers()).toEqual([false, false]);
  await world.runBank();
  expect(await answers()).toEqual([false, false]);

  await world.operator.post('/v1/ledger/journals', {
    reverses: id,
    effectiveOn: '2026-03-30',
    note: 'Wrong',
  });
  await world.runBank();
  expect(await answers()).toEqual([true, true]);

  const { figures } = await world.operator.post(`${MARCH}/close`);
  await world.book(EUR, '-0.01', undefined, 'expense.write_off');
  await world.runBank();
  expect((await world.operator.get(MARCH)).figures).toEqual(figures);
});
