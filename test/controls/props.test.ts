import { resolveConfig } from '../../lib/constructs/config';

test.each([
  [{ approvalThresholds: { deposits: { EUR: '10,000' } } }, 'controls.approvalThresholds.deposits.EUR'],
  [{ approvalThresholds: { batches: { EURO: '1' } } }, 'controls.approvalThresholds.batches.EURO'],
  [{ extraAccounts: ['goodwill'] }, 'controls.extraAccounts'],
  [{ maxRateMoveBasisPoints: 0.05 }, 'controls.maxRateMoveBasisPoints'],
])('the synth refuses %j', (controls, member) => {
  expect(() => resolveConfig({ controls })).toThrow(member);
});
