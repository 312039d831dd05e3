import type { CounterpostProps } from '../lib';

const TEN_THOUSAND = { EUR: '10000', GBP: '10000', USD: '10000' };

/** What `--controls` adds to the sandbox's props. */
export const CONTROLLED_SANDBOX: CounterpostProps = {
  bankAccounts: { DE89370400440532013000: 'asset.float.bank.EUR' },
  controls: {
    approvalThresholds: { deposits: TEN_THOUSAND, withdrawals: TEN_THOUSAND, batches: TEN_THOUSAND },
    maxRateMoveBasisPoints: 500,
  },
};
