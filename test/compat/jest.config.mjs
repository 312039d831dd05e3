import suite from '../../jest.config.mjs';

// For `npm run test:compat`: today's code on what the release stored and deployed.
const aws = suite.projects.find(({ displayName }) => displayName === 'aws');

export default {
  ...suite,
  rootDir: '../..',
  testTimeout: 300_000,
  projects: [
    { ...aws, rootDir: `${import.meta.dirname}/../..`, displayName: 'compat', testMatch: ['**/*.compat.ts'] },
  ],
};
