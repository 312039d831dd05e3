// A live app as release 0.1.0's docs show one, with no controls, and the lines that the changelog adds to it.
import { readFileSync } from 'node:fs';
import { runInThisContext } from 'node:vm';
import { type CounterpostStackProps, evmSettlement, httpScreening, pawapayRail, sepaRail } from '../../lib';

const debtor = { name: 'Counterpost GmbH', iban: 'DE89370400440532013000' };

export const RELEASED_PROPS: CounterpostStackProps = {
  mode: 'live',
  workflow: 'express',
  corridors: [
    {
      ...{ from: 'EUR', to: 'KES', feeBasisPoints: 45, fixedFee: '0.35', spreadBasisPoints: 60 },
      ...{ minReceive: '10', maxReceive: '250000', wholeUnits: true },
      beneficiary: { type: 'mobile_money', country: 'KE', providers: ['MPESA_KEN'] },
      requires: [
        'holder.firstName',
        'holder.lastName',
        'holder.nationality',
        'holder.phone',
        'holder.address',
        'holder.identification',
      ],
      ...{ screening: 'compliance', settlement: 'usdc', rail: 'pawapay' },
    },
    {
      ...{ from: 'EUR', to: 'EUR', feeBasisPoints: 0, fixedFee: '0.35', spreadBasisPoints: 0 },
      ...{ maxReceive: '100000', screening: 'compliance', rail: 'sepa' },
      beneficiary: { type: 'iban', countries: 'SEPA' },
    },
  ],
  bankAccounts: { [debtor.iban]: 'asset.float.bank.EUR' },
  partners: {
    compliance: httpScreening({
      url: 'https://screening.example/check',
      signingSecret: { secretName: 'counterpost/screening' },
    }),
    usdc: evmSettlement({
      rpcUrl: { secretName: 'counterpost/node_url' },
      privateKey: { secretName: 'counterpost/wallet_key' },
      chainId: 8453,
      token: `0x${'1'.repeat(40)}`,
      wallet: `0x${'2'.repeat(40)}`,
      recipient: `0x${'3'.repeat(40)}`,
      confirmations: 'finalized',
      maxFeePerGasGwei: '1',
    }),
    pawapay: pawapayRail({
      baseUrl: 'https://pawapay.example',
      apiToken: { secretName: 'counterpost/pawapay' },
      product: 'remittances',
    }),
    sepa: sepaRail({ debtor }),
  },
};

export const propsIn = (lines: string): CounterpostStackProps => runInThisContext(`({${lines}})`);

export function upgradedProps(): CounterpostStackProps {
  const changelog = readFileSync(`${__dirname}/../../CHANGELOG.md`, 'utf8');
  const [, lines] = /# Upgrade a live stack\n[^]*?```ts\n([^]*?)```/.exec(changelog)!;
  return { ...RELEASED_PROPS, ...propsIn(lines!) };
}
