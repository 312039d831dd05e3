import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MIGRATION_JOB } from '../../lambdas/migrations/names';
import { stackFile, writeStack } from '../../lib/cli/stack-file';
import { cli, folder } from '../cli/run';
import { runDeployedJob } from '../support/jobs';
import { get, stack } from '../support/stack';

const DOCTOR = 'counterpost-doctor';

beforeAll(() => {
  mkdirSync(join(folder, '.local'));
  writeStack(stackFile(join(folder, '.local')), stack);
});

test('passes the local stack, skips what an emulator cannot show, and leaves no case and no key', async () => {
  await runDeployedJob(stack.outputs.StateTable!, MIGRATION_JOB, 120_000);
  const { code, json } = await cli('doctor --json');
  const having = (wanted: string) => json.checks.filter(({ result }) => result === wanted);

  expect([code, having('failed')]).toEqual([0, []]);
  expect(having('passed').map(({ name }) => name)).toEqual([
    ...['stack', 'api', 'deletion_protection', 'triggers'],
    ...['paid_transfer', 'unwound_transfer', 'dead_letter', 'books', 'rates', 'migrations'],
  ]);
  const [caseId] = /case_\w+/.exec(json.checks.find(({ name }) => name === 'dead_letter').detail)!;
  expect((await get(`/v1/cases/${caseId}`)).status).toBe('closed');
  const keys = (await get('/v1/keys?limit=200')).data.filter(({ name }) => name === DOCTOR);
  expect(keys.map(({ revokedBy }) => revokedBy)).toEqual([DOCTOR, DOCTOR]);
}, 200_000);

test('does not pass the local stack off as the one that COUNTERPOST_URL names', async () => {
  expect(await cli('doctor', { COUNTERPOST_URL: `${stack.apiUrl}-other` })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give --stack NAME'),
  });
});
