export default {
  // The code that does no I/O. The named mutants and the fault enumeration cover the rest.
  mutate: [
    'lambdas/money/*.ts',
    'lambdas/ledger/chart.ts',
    'lambdas/ledger/journal.ts',
    'lambdas/ledger/stored-journal.ts',
    'lambdas/pricing/price.ts',
  ],
  testRunner: 'jest',
  jest: { configFile: 'test/mutants/stryker.jest.config.mjs' },
  // It runs in a copy already.
  inPlace: true,
  disableTypeChecks: false,
  // A timeout counts as a kill, so a busy machine must not cause one.
  timeoutMS: 60_000,
  reporters: ['clear-text', 'progress-append-only'],
  clearTextReporter: { reportTests: false, logTests: false, allowColor: false },
  thresholds: { high: 95, low: 95, break: 95 },
};
