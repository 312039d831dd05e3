import { openReleasedWorld } from './world';

test("the release's transfers are found by reference and date, and its statements get running balances", async () => {
  const { operator } = await openReleasedWorld();
  const all = await operator.transfers.list().all();
  const { reference, accountId, createdAt } = all.find((each) => each.reference)!;
  const idsOf = (transfers) => transfers.map(({ id }) => id);

  expect(idsOf(await operator.transfers.list({ reference }).all())).toEqual(
    idsOf(all.filter((each) => each.reference === reference)),
  );
  expect(idsOf(await operator.transfers.list({ from: createdAt }).all())).toEqual(
    idsOf(all.filter((each) => each.createdAt >= createdAt)),
  );
  const lines = await operator.accounts.entries(accountId, { limit: 1 }).all();
  expect(lines[0].balance).toEqual((await operator.accounts.get(accountId)).balance);
  expect(lines.at(-1)!.balance!.amount).toBe(lines.at(-1)!.amount);
});
