import assert from 'node:assert/strict';
import { recordKey } from '../../../lambdas/saga/sagas';
import { Store } from '../../../lambdas/store/store';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { type CaseAction, hasEnded, type Scenario, type Transfer } from '../../../lib/client';
import { carryOut, clientsOf } from './books';
import { PATIENCE_MS } from './deployments';

const PATIENCE = { timeoutMs: PATIENCE_MS };
const AMOUNT = { amount: '1000.00', currency: 'EUR' };

interface Story {
  readonly title: string;
  readonly simulate?: Scenario;
  readonly restsWhen: (transfer: Transfer) => boolean;
  readonly finish: (stack: LocalStack, transfer: Transfer) => Promise<unknown>;
  readonly ending: string;
}

const isPending = ({ partnerRefs }: Transfer) => 'payout' in partnerRefs;
const hasCase = ({ caseId }: Transfer) => caseId !== null;
const cancel: Story['finish'] = (stack, { id }) => clientsOf(stack).client.transfers.cancel(id);
const decide =
  (action: CaseAction): Story['finish'] =>
  async (stack, { id, caseId }) => {
    if (action === 'retry') await clientsOf(stack).operator.sandbox.act(id, { action: 'heal' });
    await carryOut(stack, 'POST', `cases/${caseId}/actions`, { action, note: 'After the upgrade' });
  };

export const STORIES: Story[] = [
  {
    title: 'pending, then cancelled',
    simulate: 'payout_pending',
    restsWhen: isPending,
    finish: cancel,
    ending: 'compensated',
  },
  {
    title: 'pending, then paid',
    simulate: 'payout_pending',
    restsWhen: isPending,
    finish: (stack, { id }) => clientsOf(stack).operator.sandbox.act(id, { action: 'pay' }),
    ending: 'completed',
  },
  {
    title: 'in review, then approved',
    simulate: 'screening_review',
    restsWhen: hasCase,
    finish: decide('approve'),
    ending: 'completed',
  },
  {
    title: 'in review, then cancelled',
    simulate: 'screening_review',
    restsWhen: hasCase,
    finish: cancel,
    ending: 'rejected',
  },
  {
    title: 'stuck at the payout, then retried',
    simulate: 'payout_unknown',
    restsWhen: hasCase,
    finish: decide('retry'),
    ending: 'completed',
  },
  {
    title: 'stuck at the recovery, then retried',
    simulate: 'recovery_down',
    restsWhen: hasCase,
    finish: decide('retry'),
    ending: 'compensated',
  },
  {
    title: 'completed, then returned',
    restsWhen: hasEnded,
    finish: (stack, { id, receive }) =>
      carryOut(stack, 'POST', `transfers/${id}/returns`, { amount: receive, reason: 'Wallet closed' }),
    ending: 'returned',
  },
];

export interface Left {
  readonly story: Story;
  readonly transfer: Transfer;
}

/** Its reference is the account's id, in lower case, which format 1 files as it is typed. */
export async function fundedAccount(stack: LocalStack) {
  const { id } = await clientsOf(stack).client.accounts.create({
    currency: 'EUR',
    holder: { name: 'Lena Fischer' },
  });
  await carryOut(stack, 'POST', `accounts/${id}/deposits`, { amount: AMOUNT, reference: id });
  return id;
}

/** Sends each story's transfer from an account of its own, and returns them as they rest. */
export async function leaveTransfers(stack: LocalStack, stories: readonly Story[]): Promise<Left[]> {
  const { client, operator } = clientsOf(stack);
  const left: Left[] = [];
  for (const story of stories) {
    const accountId = await fundedAccount(stack);
    const transfer = await client.transfers.create({
      accountId,
      beneficiary: { name: 'Amina Wanjiru', type: 'mobile_money', phone: '+254712345678' },
      send: AMOUNT,
      receiveCurrency: 'KES',
      reference: `Rent of ${accountId}`,
      simulate: story.simulate,
    });
    left.push({ story, transfer });
  }
  for (const [index, { story, transfer }] of left.entries()) {
    left[index] = {
      story,
      transfer: await operator.transfers.wait(transfer.id, { ...PATIENCE, until: story.restsWhen }),
    };
    if (story.simulate === 'payout_pending') await keepPending(stack, transfer.id);
  }
  return left;
}

/** The sandbox rail would pay by itself after six minutes. */
async function keepPending({ outputs }: LocalStack, id: string) {
  const store = new Store();
  const never = {
    expression: 'REMOVE #value.payouts.#key.settlesAt',
    names: { '#value': 'value', '#key': `${id}:payout` },
  };
  await store.commit(() => [
    store.table(outputs.PartnersTable!).update({ pk: `sandbox_rail#${id}`, sk: 'record' }, never),
  ]);
}

export async function countParked({ outputs }: LocalStack, left: readonly Left[]) {
  const keys = left.map(({ transfer }) => recordKey(transfer.id));
  const records = await new Store().table(outputs.StateTable!).getMany<{ parked?: true }>(keys);
  return records.filter((record) => record?.parked).length;
}

/** What must hold at any stage of a migration. */
export async function assertStillKnown(stack: LocalStack, left: readonly Left[]) {
  const { operator } = clientsOf(stack);
  const all = (await operator.transfers.list({ limit: 200 }).all()).map(({ id }) => id);
  for (const { id, accountId, reference, status } of left.map(({ transfer }) => transfer)) {
    const found = await operator.transfers.list({ reference: reference! }).all();
    assert.deepEqual(
      found.map((each) => [each.id, each.status]),
      [[id, status]],
    );
    assert.equal(all.filter((each) => each === id).length, 1);
    const again = { amount: { ...AMOUNT, amount: '1.00' }, reference: accountId };
    await assert.rejects(operator.accounts.deposit(accountId, again), { code: 'reference_used' });
  }
}

export async function finishTransfers(stack: LocalStack, left: readonly Left[]) {
  const { client, operator } = clientsOf(stack);
  for (const { story, transfer } of left)
    await story.finish(stack, await operator.transfers.get(transfer.id));

  for (const {
    story: { title, ending },
    transfer: { id, accountId, status: before },
  } of left) {
    const until = (transfer: Transfer) => hasEnded(transfer) && transfer.status !== before;
    const { status } = await operator.transfers.wait(id, { ...PATIENCE, until });
    const { payoutsPaid, settlementsSent, settlementsRecovered } = await operator.sandbox.counts(id);
    const { balance } = await client.accounts.get(accountId);
    const isPaid = ending === 'completed';
    assert.deepEqual(
      {
        title,
        status,
        balance: balance.amount,
        payoutsPaid,
        settlementsKept: settlementsSent - settlementsRecovered,
      },
      {
        title,
        status: ending,
        balance: isPaid ? '0.00' : AMOUNT.amount,
        payoutsPaid: isPaid || ending === 'returned' ? 1 : 0,
        settlementsKept: isPaid ? 1 : 0,
      },
    );
    console.log(`${title}: ${status}, balance ${balance.amount}, payouts ${payoutsPaid}`);
  }
}
