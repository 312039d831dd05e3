import assert from 'node:assert/strict';
import { audit } from '../../../lib/audit/audit';
import type { LocalStack } from '../../../lib/cli/stack-file';
import { type CaseAction, Counterpost, hasEnded, type Scenario, type Transfer } from '../../../lib/client';

const PATIENCE = { timeoutMs: 300_000 };
const AMOUNT = { amount: '1000.00', currency: 'EUR' };

interface Story {
  readonly title: string;
  readonly simulate?: Scenario;
  readonly restsWhen: (transfer: Transfer) => boolean;
  readonly finish: (operator: Counterpost, transfer: Transfer, client: Counterpost) => Promise<unknown>;
  readonly ending: string;
}

const isPending = ({ partnerRefs }: Transfer) => 'payout' in partnerRefs;
const hasCase = ({ caseId }: Transfer) => caseId !== null;
const cancel: Story['finish'] = (_operator, { id }, client) => client.transfers.cancel(id);
const decide =
  (action: CaseAction): Story['finish'] =>
  async (operator, { id, caseId }) => {
    if (action === 'retry') await operator.sandbox.act(id, { action: 'heal' });
    await operator.cases.act(caseId!, { action, note: 'After the upgrade' });
  };

// The pending ones are first, because the sandbox rail pays by itself after six minutes.
const STORIES: Story[] = [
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
    finish: (operator, { id }) => operator.sandbox.act(id, { action: 'pay' }),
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
    finish: (operator, { id, receive }) =>
      operator.transfers.return(id, { amount: receive, reason: 'Wallet closed' }),
    ending: 'returned',
  },
];

function clientsOf({ apiUrl: url, clientKey, operatorKey }: LocalStack) {
  return {
    client: new Counterpost({ url, key: clientKey }),
    operator: new Counterpost({ url, key: operatorKey }),
  };
}

/** Sends each story's transfer from an account of its own, and returns them as they rest. */
export async function leaveTransfers(stack: LocalStack): Promise<Transfer[]> {
  const { client, operator } = clientsOf(stack);
  const left: Transfer[] = [];
  // Backwards, to leave the pending ones last.
  for (const { simulate, restsWhen } of STORIES.toReversed()) {
    const { id: accountId } = await client.accounts.create({
      currency: 'EUR',
      holder: { name: 'Lena Fischer' },
    });
    await operator.accounts.deposit(accountId, { amount: AMOUNT, reference: accountId });
    const { id } = await client.transfers.create({
      accountId,
      beneficiary: { name: 'Amina Wanjiru', type: 'mobile_money', phone: '+254712345678' },
      send: AMOUNT,
      receiveCurrency: 'KES',
      simulate,
    });
    left.unshift(await operator.transfers.wait(id, { ...PATIENCE, until: restsWhen }));
  }
  return left;
}

export async function finishTransfers(stack: LocalStack, left: Transfer[]) {
  const { client, operator } = clientsOf(stack);
  for (const [index, { title, finish, ending }] of STORIES.entries()) {
    const { id, accountId, status: before } = left[index]!;
    const resting = await operator.transfers.get(id);
    assert.equal(
      resting.status,
      before,
      `${title}: it was ${before}, and is ${resting.status} after the deploy`,
    );

    await finish(operator, resting, client);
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

  const { accounts } = await operator.ledger.trialBalance();
  const inTransit = accounts.filter(
    ({ account, balance }) => account.includes('in_transit') && /[1-9]/.test(balance),
  );
  assert.deepEqual(inTransit, []);
  assert.deepEqual((await audit(operator)).differences, []);
}
