import { deploymentOf } from '../../lambdas/migrations/deployment';

const stack = (StackStatus: string, format?: string, RootId?: string) => ({
  StackStatus,
  RootId,
  Outputs: format ? [{ OutputKey: 'StoredFormat', OutputValue: format }] : [],
});

/** CloudFormation gives these answers in turn. */
const judge = (...answers: object[]) =>
  deploymentOf({ send: async () => ({ Stacks: [answers.shift()] }) } as never, 'own');

test.each([
  ['CREATE_COMPLETE', '3', 'created'],
  ['UPDATE_COMPLETE', '3', 'updated'],
  ['UPDATE_COMPLETE_CLEANUP_IN_PROGRESS', '3', 'updated'],
  // A later update failed, and went back to this release.
  ['UPDATE_ROLLBACK_COMPLETE', '3', 'updated'],
  ['UPDATE_ROLLBACK_COMPLETE', undefined, 'unsettled'],
  ['UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS', '2', 'unsettled'],
  // The code was swapped past CloudFormation.
  ['UPDATE_COMPLETE', undefined, 'unsettled'],
  ['CREATE_IN_PROGRESS', '3', 'unsettled'],
  ['UPDATE_IN_PROGRESS', '3', 'unsettled'],
  ['UPDATE_ROLLBACK_IN_PROGRESS', '3', 'unsettled'],
])('a stack in %s whose output says format %s is %s', async (status, format, expected) => {
  expect(await judge(stack(status, format))).toBe(expected);
});

test.each(['UPDATE_FAILED', 'UPDATE_ROLLBACK_FAILED'])(
  'a stack in %s fails the job, since waiting would not end',
  (status) => expect(judge(stack(status, '3'))).rejects.toThrow(status),
);

test('a nested stack is settled only with its root', async () => {
  const nested = stack('UPDATE_COMPLETE_CLEANUP_IN_PROGRESS', '3', 'root');
  const rolledBack = stack('UPDATE_ROLLBACK_COMPLETE', undefined, 'root');

  expect(await judge(nested, stack('UPDATE_IN_PROGRESS'), nested)).toBe('unsettled');
  expect(await judge(nested, stack('UPDATE_ROLLBACK_COMPLETE'), rolledBack)).toBe('unsettled');
  expect(await judge(nested, stack('UPDATE_COMPLETE'), nested)).toBe('updated');
});
