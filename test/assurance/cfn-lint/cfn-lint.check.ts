import { Template } from 'aws-cdk-lib/assertions';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findPython, installRequirements } from '../../../local/python';
import { showProgress } from '../../../local/report';
import { synth } from '../../constructs/synth';
import { upgradedProps } from '../released-app';
import { EVERY_PRODUCTION_PROP, MODES, RESTORED_TABLES, stackIn } from '../synth';

// The CDK makes each function depend on its role, which naming the role implies already.
const REDUNDANT_DEPENDS_ON = 'W3005';

async function python311() {
  const found = await findPython(11, [process.env.COUNTERPOST_PYTHON ?? [], 'python3', 'python3.13'].flat());
  if (found) return found;
  throw new Error('cfn-lint needs Python 3.11 or later. Install it, or set COUNTERPOST_PYTHON to its path.');
}

/** The errors and warnings. Anything else that stops cfn-lint fails the parse. */
async function lint(template: object): Promise<string[]> {
  const python = await installRequirements(join(__dirname, 'requirements.txt'), python311, showProgress);
  const args = [
    '--format',
    'json',
    '--regions',
    'us-east-1',
    'eu-west-1',
    '--ignore-checks',
    REDUNDANT_DEPENDS_ON,
  ];
  const { stdout, stderr } = spawnSync(python, ['-c', 'from cfnlint.runner import main; main()', ...args], {
    input: JSON.stringify(template),
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  return JSON.parse(stdout).map(
    ({ Rule, Location, Message }) => `${Rule.Id} ${Location.Path?.join('.')}: ${Message}`,
  );
}

test.each(MODES)('cfn-lint finds nothing wrong with the %s stack', async (mode) => {
  expect(await lint(Template.fromStack(stackIn(mode)).toJSON())).toEqual([]);
});

test.each([
  ['every production prop', EVERY_PRODUCTION_PROP],
  ['a hold, on restored tables', { hold: true, backups: true, restoredTables: RESTORED_TABLES }],
])('cfn-lint finds nothing wrong with %s', async (_, props) => {
  expect(await lint(Template.fromStack(stackIn('live', props)).toJSON())).toEqual([]);
});

test("cfn-lint finds nothing wrong with the release's live app, once it has the changelog's lines", async () => {
  expect(await lint(synth(upgradedProps()).template.toJSON())).toEqual([]);
});

test('cfn-lint does find a value that CloudFormation would refuse', async () => {
  const queue = { Type: 'AWS::SQS::Queue', Properties: { DelaySeconds: 901 } };

  expect(await lint({ Resources: { Queue: queue } })).toContainEqual(expect.stringContaining('DelaySeconds'));
});
