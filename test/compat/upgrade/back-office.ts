// What format 2 has beyond transfers: a closed month, a pay run that is half sent, and an approval that waits.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { waitFor } from '../../support/wait';
import { call, carryOut, clientsOf } from './books';
import { PATIENCE_MS, type Release } from './deployments';
import { fundedAccount } from './transfers';

const ROWS = 10;
// No other transfer of the test takes it.
const CORRIDOR = 'corridors/EUR-UGX';
const LARGE_DEPOSIT = { amount: { amount: '25000.00', currency: 'EUR' }, reference: 'Sale of a house' };

/** Gives a check that the month's figures and its seals are still what the release locked. */
export async function closeMonth({ stack, node }: Release) {
  const recently = new Date(Date.now() - 2 * 86_400_000);
  const lastDay = new Date(Date.UTC(recently.getUTCFullYear(), recently.getUTCMonth(), 0, 12)).toISOString();
  await node('seal a past month', join(__dirname, 'past-month.cjs'), JSON.stringify(stack.outputs), lastDay);
  const path = `ledger/months/${lastDay.slice(0, 7)}`;
  const accept = (await carryOut(stack, 'GET', path)).blockers.map(({ id }) => id);
  await carryOut(stack, 'POST', `${path}/close`, { accept, note: 'Month end' });

  const read = async () => {
    const { status, figures } = await carryOut(stack, 'GET', path);
    const { data: seals } = await carryOut(stack, 'GET', 'ledger/seals?limit=200');
    return { status, figures, seals };
  };
  const locked = await read();
  assert.deepEqual([locked.status, locked.seals[0].journals], ['closed', 1]);
  return async () => {
    const now = await read();
    assert.deepEqual({ ...now, seals: now.seals.slice(0, locked.seals.length) }, locked);
  };
}

/** Gives what lets it go on, and checks that each row is paid once. */
export async function leavePayRun(stack: LocalStack) {
  const { client, operator } = clientsOf(stack);
  const accountId = await fundedAccount(stack);
  const asClient = (method: string, path: string, body?: object) =>
    call(stack, stack.clientKey, method, path, body);
  const { id } = await asClient('POST', 'batches', {
    accountId,
    name: 'March',
    amountsIn: 'EUR',
    receiveCurrency: 'UGX',
  });
  const phones = Array.from({ length: ROWS }, (_, row) => `+${256_772_123_450 + row}`);
  const rows = phones.map((phone) => ({
    beneficiary: { name: 'Okello', type: 'mobile_money', phone },
    amount: '100.00',
  }));
  await asClient('POST', `batches/${id}/rows`, { rows });
  const { version, rowCount } = await asClient('GET', `batches/${id}/preview`);
  assert.equal((await asClient('POST', `batches/${id}/submit`, { version, rowCount })).status, 'sending');
  const transfers = () => client.transfers.list({ accountId }).all();
  for (const deadline = Date.now() + PATIENCE_MS; (await transfers()).length === 0;)
    assert.ok(Date.now() < deadline);
  await carryOut(stack, 'PATCH', CORRIDOR, { paused: true });
  await waitFor(
    () => asClient('GET', `batches/${id}`),
    ({ waitingFor, status }) => waitingFor || status !== 'sending',
    PATIENCE_MS,
  );
  const { length: sent } = await transfers();
  assert.ok(sent < ROWS, 'The pay run was sent before its corridor was paused.');

  return async () => {
    assert.equal((await transfers()).length, sent);
    await carryOut(stack, 'PATCH', CORRIDOR, { paused: false });
    const isPaid = (all) => all.length >= ROWS && all.every(({ status }) => status === 'completed');
    const paid = await waitFor(transfers, isPaid, PATIENCE_MS);
    assert.deepEqual(paid.map(({ beneficiary }) => beneficiary['phone']).sort(), phones);
    for (const each of paid) assert.equal((await operator.sandbox.counts(each.id)).payoutsPaid, 1);
    assert.equal((await client.accounts.get(accountId)).balance.amount, '0.00');
    assert.equal((await client.batches.get(id)).status, 'sent');
    console.log(`pay run: ${sent} rows before the upgrade and ${ROWS - sent} after, each paid once`);
  };
}

/** Gives a check that it moves no money, since it stored no effect, and that the deposit can be asked for again. */
export async function leaveApproval(stack: LocalStack) {
  const { client } = clientsOf(stack);
  const { id } = await client.accounts.create({ currency: 'EUR', holder: { name: 'Noor Haddad' } });
  const path = `accounts/${id}/deposits`;
  const { approvalId } = await call(stack, stack.operatorKey, 'POST', path, LARGE_DEPOSIT);
  const balance = async () => (await client.accounts.get(id)).balance.amount;

  return async () => {
    assert.equal((await carryOut(stack, 'GET', `approvals/${approvalId}`)).status, 'pending');
    const { code } = await call(stack, stack.approverKey!, 'POST', `approvals/${approvalId}/approve`, {
      note: 'Checked',
    });
    assert.deepEqual([code, await balance()], ['approval_stale', '0.00']);
    await carryOut(stack, 'POST', path, LARGE_DEPOSIT);
    assert.equal(await balance(), '25000.00');
    console.log('approval: void, asked for again, and booked once');
  };
}
