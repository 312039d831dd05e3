import { cli } from './run';
import { openWorld, type World } from './world';

let world: World;
beforeAll(async () => void (world = await openWorld()));

test("shows a case's advice, and the journals of an action without taking it", async () => {
  const { caseId, accountId } = await world.transfer({ simulate: 'screening_review' });
  const reader = await world.withKey({ name: 'auditor', role: 'operator', scopes: ['read'] });
  const command = `cases act approve ${caseId} --dry-run`;

  expect((await world.asOperator(`cases get ${caseId}`)).stdout).toMatch(
    /Advice +Screening asks[^]*approve +Passes the review/,
  );
  expect((await world.asOperator(command)).stdout).toMatch(
    /The transfer completes[^]*payout +liability.in_transit.KES +138286.64/,
  );
  expect(await cli(command, world.envFor(reader.token!))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Would take approve on 1 case'),
  });
  expect([world.started, await world.balanceOf(accountId)]).toEqual([[], '1000.00']);
});

test('says what a transfer waits for, and cancels it with a note only without --dry-run', async () => {
  const { id } = await world.transfer({ simulate: 'payout_pending' });

  const dry = await world.asClient(`transfers cancel ${id} --dry-run`);
  const before = await world.asOperator(`transfers get ${id}`);
  const real = await world.asOperator(`transfers cancel ${id} --note duplicate`);

  expect(dry.stdout).toMatch(/EUR 1,000.00 back[^]*Nothing was done/);
  expect(before.stdout).toMatch(/Status +processing\nWaiting +The beneficiary's bank.*\nDeadline +20/);
  expect(real.stdout).toMatch(/Cancelled +by ops-ada: duplicate/);
});

test('records a return once, after a dry run of it', async () => {
  const { id, accountId } = await world.transfer();
  const command = `transfers return ${id} --amount 138000 --reason closed`;

  expect((await world.asOperator(`${command} --dry-run`)).stdout).toMatch(
    /Risk: [^]*expense.return_shortfall.KES +286.64/,
  );
  const codes = [(await world.asOperator(command)).code, (await world.asOperator(command)).code];
  await world.runSagas();

  expect([codes, await world.balanceOf(accountId)]).toEqual([[0, 1], '1000.00']);
});
