import { chart } from '../../lambdas/ledger/chart';
import { formatAmount, parseBalance } from '../../lambdas/money/amount';
import { SANDBOX_PARTNERS } from '../../lambdas/partners/sandbox/names';
import { addDays } from '../../lambdas/time/dates';
import { resolveConfig } from '../../lib/constructs/config';
import { Random } from '../../lib/testing/faults/random';
import { eur } from '../api/world';
import { BankAccount, openFloats } from './floats/world';
import { OUR_IBAN } from '../partners/sepa/bank-files';

// A trial balance makes a query for each partition, and these tests take many.
jest.mock('../../lambdas/ledger/layout', () => ({
  ...jest.requireActual('../../lambdas/ledger/layout'),
  TOTALS_PARTITIONS: 2,
}));

const [BANK, RAIL, WALLET] = ['asset.float.bank.EUR', 'asset.float.bank.KES', chart.chainFloat('USDC')];
const { rail, settlement } = SANDBOX_PARTNERS;
const [QUIET_DAY, DAY] = ['2026-03-02', '2026-03-04'];

/** A partner's account. A `movement` is a line that its statement lists, as a rail's does. */
function accountAt(name: string, currency: string, listsMovements: boolean) {
  const lines: { at: number; amountMinor: bigint; isMovement?: boolean }[] = [];
  const createAdapter = () => ({
    balance: async ({ at, since }) => ({
      asOf: at,
      accounts: [
        {
          name,
          balance: {
            currency,
            amountMinor: lines.reduce((sum, line) => (line.at <= at ? sum + line.amountMinor : sum), 0n),
          },
        },
      ],
      movements: listsMovements
        ? lines.flatMap((line, id) =>
            line.isMovement && line.at >= since
              ? { id: `${name}-${id}`, at: line.at, amount: { currency, amountMinor: line.amountMinor } }
              : [],
          )
        : undefined,
    }),
  });
  return { lines, createAdapter };
}

// One unit, and the sums that a search among recent settlements would have explained.
const LOSSES = {
  'one unit': () => 1n,
  'as much as some settlements': (sum: bigint) => sum,
  'within 1% of some settlements': (sum: bigint) => sum - sum / 200n,
};

test.each(
  Object.keys(LOSSES).flatMap((size, at) =>
    [false, true].map((isListed) => [size, isListed, 2 * at + Number(isListed) + 1] as const),
  ),
)(
  'a loss of %s from the bank, the wallet and a rail shows on its day (as a line of the statement: %s; seed %i)',
  async (size, isListed, seed) => {
    const random = new Random(seed);
    const [atRail, wallet] = [accountAt('rail', 'KES', true), accountAt('wallet', 'USDC', false)];
    const config = resolveConfig({ bankAccounts: { [OUR_IBAN]: BANK } });
    const outsideBalances = {
      ...config.outsideBalances,
      [RAIL]: { bankAccounts: [], partners: [rail] },
      [WALLET]: { bankAccounts: [], partners: [settlement] },
    };
    const world = await openFloats(
      { ...config, outsideBalances },
      {},
      {
        [rail]: { port: 'rail', createAdapter: atRail.createAdapter },
        [settlement]: { port: 'settlement', createAdapter: wallet.createAdapter },
      },
    );
    const { clock, operator, client } = world;
    const bank = new BankAccount();
    const night = async (day: string, statement: string) => {
      clock.set(`${addDays(day, 1)}T02:00Z`);
      await world.importing(statement);
      await world.daily();
      const standings = await world.standings();
      return [BANK, RAIL, WALLET].map((float) => standings.find(({ account }) => account === float));
    };
    clock.set(`${QUIET_DAY}T09:00Z`);
    const { id: accountId, fundingReference } = await client.post('/v1/accounts', {
      currency: 'EUR',
      holder: { name: 'Lena Fischer' },
    });
    await night(QUIET_DAY, bank.statement(QUIET_DAY, [{ amount: '5000.00', remittance: fundingReference }]));

    // The day before: settlements, of which the partner has delivered some.
    const before = addDays(DAY, -1);
    clock.set(`${before}T09:00Z`);
    const some = { [BANK]: 0n, [RAIL]: 0n, [WALLET]: 0n };
    for (let sent = 0, count = 2 + random.below(3); sent < count; sent++) {
      const send = random.pick([10_000n, 10_000n, 25_050n]);
      const beneficiary = { name: 'Amina Wanjiru', type: 'mobile_money', phone: '+254712345678' };
      const { id } = await client.post('/v1/transfers', {
        accountId,
        beneficiary,
        send: eur(formatAmount(send, 'EUR')),
        receiveCurrency: 'KES',
      });
      await world.runSagas();
      const { receive, exchange } = (await world.service.sagas.get(id)).terms;
      const [bought, settled, at] = [
        parseBalance(exchange!.atMid, 'KES'),
        parseBalance(exchange!.settled, 'USDC'),
        clock.now(),
      ];
      wallet.lines.push({ at, amountMinor: -settled });
      atRail.lines.push({ at, amountMinor: -parseBalance(receive.amount, 'KES') });
      if (random.below(2) === 0) atRail.lines.push({ at, amountMinor: bought, isMovement: true });
      if (sent > 0 && random.below(2) === 0) continue;
      [some[BANK], some[RAIL], some[WALLET]] = [
        some[BANK]! + send,
        some[RAIL]! + bought,
        some[WALLET]! + settled,
      ];
    }
    const quiet = await night(before, bank.statement(before));
    expect(quiet.map(({ reconciledThrough }) => reconciledThrough)).toEqual([before, before, before]);
    expect(await world.cases()).toEqual([]);

    const [ofBank, ofRail, ofWallet] = [BANK, RAIL, WALLET].map((float) => -LOSSES[size](some[float]));
    const at = Date.parse(`${DAY}T12:00Z`);
    atRail.lines.push({ at, amountMinor: ofRail!, isMovement: isListed });
    wallet.lines.push({ at, amountMinor: ofWallet! });
    if (!isListed) bank.cents += ofBank!;
    const after = await night(
      DAY,
      bank.statement(DAY, isListed ? [{ amount: formatAmount(ofBank!, 'EUR') }] : []),
    );

    const shown = [
      formatAmount(ofBank!, 'EUR'),
      formatAmount(ofRail!, 'KES'),
      formatAmount(ofWallet!, 'USDC'),
    ];
    for (const [index, { account, reconciledThrough }] of after.entries()) {
      const [{ status, leftOver, items }] = (
        await operator.get(`/v1/reconciliations/${account}?from=${DAY}&to=${DAY}`)
      ).data;
      const entry = items.find(({ kind }) => kind === 'open_entry');
      expect([
        account,
        reconciledThrough,
        status === 'reconciled',
        (entry?.amount ?? leftOver).amount,
      ]).toEqual([account, before, false, shown[index]]);
    }
    expect((await world.cases()).map(({ amount }) => amount.currency).sort()).toEqual(['EUR', 'KES', 'USDC']);
  },
  120_000,
);
