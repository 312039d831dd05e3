import suite from '../../jest.config.mjs';

// For the named mutants: any test that needs no deployment, on the emulator that run.ts has started.
const { transform, ...aws } = suite.projects.find(({ displayName }) => displayName === 'aws');
const [[sources, [, options]]] = Object.entries(transform);

export default {
  ...aws,
  rootDir: `${import.meta.dirname}/../..`,
  testMatch: ['**/*.test.ts'],
  testTimeout: suite.testTimeout,
  transform: { [sources]: [`${import.meta.dirname}/transform.mjs`, options] },
  globalSetup: undefined,
  globalTeardown: undefined,
};
