export type {
  BalanceHarness,
  ConformanceCheck,
  PaymentHarness,
  PaymentScenario,
  RailHarness,
  ScreeningHarness,
  ScreeningScenario,
  SettlementHarness,
} from './harness';
export { balanceChecks } from './balance';
export { railChecks } from './rail';
export { samplePayment, sampleSettlement } from './requests';
export { screeningChecks } from './screening';
export { settlementChecks } from './settlement';
