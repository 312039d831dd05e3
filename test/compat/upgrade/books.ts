import assert from 'node:assert/strict';
import { audit } from '../../../lib/audit/audit';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { Counterpost } from '../../../lib/client';
import { SANDBOX_FLOATS } from '../../../local/controls';

export function clientsOf({ apiUrl: url, clientKey, operatorKey }: LocalStack) {
  return {
    client: new Counterpost({ url, key: clientKey }),
    operator: new Counterpost({ url, key: operatorKey }),
  };
}

/** Any answer, as it is. A release's may lack fields that today's client promises. */
export async function call({ apiUrl }: LocalStack, key: string, method: string, path: string, body?: object) {
  const headers = {
    authorization: `Bearer ${key}`,
    'content-type': 'application/json',
    'idempotency-key': crypto.randomUUID(),
  };
  return (await fetch(`${apiUrl}/v1/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

/** An operator's request, with the second person's approval if it needs one. */
export async function carryOut(stack: LocalStack, method: string, path: string, body?: object) {
  let answer = await call(stack, stack.operatorKey, method, path, body);
  if (answer.code === 'approval_required')
    answer = await call(stack, stack.approverKey!, 'POST', `approvals/${answer.approvalId}/approve`, {
      note: 'Checked',
    });
  assert.equal(answer.code, undefined, `${method} ${path}: ${answer.detail}`);
  return answer;
}

/** Today's stack guards the floats, so they need money, whether or not the release did. */
export async function fundFloats(stack: LocalStack) {
  const entries = Object.entries(SANDBOX_FLOATS).flatMap(([account, { low }]) => {
    const money = { amount: `${low}0`, currency: account.split('.').at(-1) };
    return [
      { account, direction: 'debit', ...money },
      { account: `equity.capital.${money.currency}`, direction: 'credit', ...money },
    ];
  });
  await carryOut(stack, 'POST', 'ledger/journals', { entries, note: 'Opening balances' });
}

/** The ledger's balances and each customer's. */
export async function balancesOf(stack: LocalStack) {
  const { operator } = clientsOf(stack);
  const { accounts } = await operator.ledger.trialBalance();
  const customers = await operator.accounts.list({ limit: 200 }).all();
  return Object.fromEntries([
    ...accounts.map(({ account, balance }) => [account, balance]),
    ...customers.map(({ id, balance }) => [id, balance.amount]),
  ]);
}

/** The audit passes, and with every transfer ended nothing is in transit or held. */
export async function assertSettled(stack: LocalStack) {
  const isZero = (amount: string) => !/[1-9]/.test(amount);
  for (const [account, balance] of Object.entries<string>(await balancesOf(stack)))
    assert.ok(!account.includes('in_transit') || isZero(balance), `${account} is ${balance}`);
  for (const { account, held } of (await carryOut(stack, 'GET', 'floats')).data)
    assert.ok(isZero(held.amount), `${held.amount} of ${account} is held`);
  const { differences, sealedDays } = await audit(clientsOf(stack).operator);
  assert.deepEqual(differences, []);
  return { sealedDays };
}
