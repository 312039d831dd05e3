import type { CounterpostProps } from 'counterpost';

const routingNumber = { label: 'Routing number', example: '011000015', pattern: '\\d{9}', compact: true };
const accountNumber = { label: 'Account number', example: '00123456', pattern: '\\d{4,17}', compact: true };
const checksum = { fields: ['routingNumber'], weights: [3, 7, 1, 3, 7, 1, 3, 7, 1], modulus: 10 };
const wait = { deadlineSeconds: 5 * 86_400, firstPollSeconds: 60, maxPollSeconds: 3_600 };
const price = { feeBasisPoints: 20, fixedFee: '0.50', spreadBasisPoints: 40, maxReceive: '25000' };
const partners = { screening: 'sandbox_screening', rail: 'us_bank' };

export const achProps = (url: string): CounterpostProps => ({
  beneficiaryTypes: { ach: { label: 'US bank account', fields: { routingNumber, accountNumber }, checksum } },
  corridors: [{ from: 'EUR', to: 'USD', beneficiary: { type: 'ach' }, ...price, ...partners }],
  partners: {
    us_bank: {
      port: 'rail',
      module: require.resolve('./rail'),
      options: { url },
      secrets: { token: { secretName: 'us_bank/token' } },
      timing: { wait, undoWait: wait, lagSeconds: 5 },
    },
  },
});
