export type {
  ConformanceCheck,
  PaymentHarness,
  PaymentScenario,
  RailHarness,
  ScreeningHarness,
  ScreeningScenario,
  SettlementHarness,
} from './harness';
export { railChecks } from './rail';
export { samplePayment, sampleSettlement } from './requests';
export { screeningChecks } from './screening';
export { settlementChecks } from './settlement';
