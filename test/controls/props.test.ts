import { resolveConfig } from '../../lib/constructs/config';
import { CONTROLLED_SANDBOX } from '../../local/controls';

test('the functions get the controls, and none unless the prop is set', () => {
  expect(resolveConfig(CONTROLLED_SANDBOX).controls).toEqual(CONTROLLED_SANDBOX.controls);
  expect(resolveConfig({}).controls).toBeUndefined();
});

test.each([
  [{ approvalThresholds: { deposits: { EUR: '10,000' } } }, 'controls.approvalThresholds.deposits.EUR'],
  [{ approvalThresholds: { batches: { EURO: '1' } } }, 'controls.approvalThresholds.batches.EURO'],
  [{ extraAccounts: ['goodwill'] }, 'controls.extraAccounts'],
  [{ maxRateMoveBasisPoints: 0.05 }, 'controls.maxRateMoveBasisPoints'],
])('the synth refuses %j', (controls, member) => {
  expect(() => resolveConfig({ controls })).toThrow(member);
});
