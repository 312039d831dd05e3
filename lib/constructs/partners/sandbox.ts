import type { PartnerTiming, PartnerWait } from '../../../lambdas/partners/definition';
import { SANDBOX_PARTNERS } from '../../../lambdas/partners/sandbox/names';
import type { Corridor } from '../../../lambdas/pricing/definition';
import { runtimeModule } from '../bundled-function';
import type { PartnerPort, PartnerProps, PartnerUse } from '../partner';

const wait = (deadlineSeconds: number, maxPollSeconds = 2): PartnerWait => ({
  deadlineSeconds,
  firstPollSeconds: 1,
  maxPollSeconds,
});

function sandboxPartner(port: PartnerPort, sending: PartnerWait, writesRecords: PartnerUse[]): PartnerProps {
  const timing: PartnerTiming = { wait: sending, undoWait: wait(12), lagSeconds: 1 };
  return { port, module: runtimeModule(`partners/sandbox/${port}`), timing, writesRecords, sandbox: true };
}

export const SANDBOX_PARTNER_PROPS: Readonly<Record<string, PartnerProps>> = {
  [SANDBOX_PARTNERS.screening]: sandboxPartner('screening', wait(5), []),
  [SANDBOX_PARTNERS.settlement]: sandboxPartner('settlement', wait(5), ['send', 'undo']),
  [SANDBOX_PARTNERS.rail]: sandboxPartner('rail', wait(600, 8), ['send', 'undo']),
};

const shared = { feeBasisPoints: 45, fixedFee: '0.35', spreadBasisPoints: 60, ...SANDBOX_PARTNERS };

export const SANDBOX_CORRIDORS: readonly Corridor[] = [
  {
    ...shared,
    from: 'EUR',
    to: 'KES',
    maxReceive: '250000',
    beneficiary: { type: 'mobile_money', country: 'KE' },
  },
  {
    ...shared,
    from: 'EUR',
    to: 'UGX',
    maxReceive: '7000000',
    beneficiary: { type: 'mobile_money', country: 'UG' },
  },
  {
    ...shared,
    from: 'EUR',
    to: 'KWD',
    maxReceive: '10000',
    beneficiary: { type: 'iban', countries: ['KW'] },
  },
  {
    ...shared,
    from: 'GBP',
    to: 'EUR',
    maxReceive: '100000',
    beneficiary: { type: 'iban', countries: 'SEPA' },
  },
];

export const SANDBOX_RATES: Readonly<Record<string, string>> = {
  'EUR/KES': '139.7994',
  'EUR/UGX': '4012.5',
  'EUR/KWD': '0.3327',
  'EUR/USDC': '1.0842',
  'GBP/EUR': '1.165',
  'GBP/USDC': '1.2631',
};
