import assurance from '../assurance/jest.config.mjs';

// `npm run test:recovery`: the drill of docs/recovery.md, which deploys a live stack four times.
const [project] = assurance.projects;

export default {
  ...assurance,
  projects: [{ ...project, displayName: 'recovery', testMatch: ['**/*.drill.ts'] }],
};
