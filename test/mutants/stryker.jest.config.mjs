import suite from '../../jest.config.mjs';

// For Stryker: the tests of the pure money and ledger code, which need no emulator.
export default {
  ...suite.projects.find(({ displayName }) => displayName === 'unit'),
  rootDir: `${import.meta.dirname}/../..`,
  testMatch: ['**/test/{money,ledger}/*.test.ts', '**/test/pricing/price.test.ts'],
};
