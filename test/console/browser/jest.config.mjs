import suite from '../../../jest.config.mjs';

// For `npm run test:console`: the console in Chromium, on the real API and the emulator's tables.
const aws = suite.projects.find(({ displayName }) => displayName === 'aws');
const rootDir = `${import.meta.dirname}/../../..`;

export default {
  ...suite,
  rootDir,
  projects: [{ ...aws, rootDir, displayName: 'console', testMatch: ['**/*.browser.ts'] }],
};
