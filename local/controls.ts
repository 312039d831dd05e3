import { chart } from '../lambdas/ledger/chart';
import type { CounterpostProps } from '../lib';
import { DEFAULT_SANDBOX_CORRIDORS } from '../lib/constructs/partners/sandbox';

const TEN_THOUSAND = { EUR: '10000', GBP: '10000', USD: '10000' };

/** The wallet, and each float that a corridor pays from, which is low at 100 of the largest payouts. */
export const SANDBOX_FLOATS = {
  [chart.chainFloat('USDC')]: { low: '100000' },
  ...Object.fromEntries(
    DEFAULT_SANDBOX_CORRIDORS.map(({ to, floatAccount = chart.bankFloat(to), maxReceive }) => [
      floatAccount,
      { low: `${BigInt(maxReceive) * 100n}` },
    ]),
  ),
};

/** What `--controls` adds to the sandbox's props. */
export const CONTROLLED_SANDBOX: CounterpostProps = {
  bankAccounts: { DE89370400440532013000: 'asset.float.bank.EUR' },
  controls: {
    approvalThresholds: { deposits: TEN_THOUSAND, withdrawals: TEN_THOUSAND, batches: TEN_THOUSAND },
    maxRateMoveBasisPoints: 500,
    limits: { perDay: { EUR: '5000', GBP: '5000', USD: '5000' }, transfersPerMinute: 600 },
    floats: SANDBOX_FLOATS,
    breaker: { failures: 5 },
  },
};
