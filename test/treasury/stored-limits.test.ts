import { readSent } from '../../lambdas/accounts/limits';

test("what 0.1.0 counted in an account's day and month still counts", async () => {
  const stored = { pk: 'sent#acc_1', sk: '2026-04', day02: 10_000, wholeMonth: 35_000 };
  const state = { get: async ({ pk, sk }) => (pk === stored.pk && sk === stored.sk ? stored : undefined) };

  expect(await readSent(state, 'acc_1', Date.parse('2026-04-02T12:00Z'))).toEqual({
    perDay: 10_000n,
    perMonth: 35_000n,
  });
});
