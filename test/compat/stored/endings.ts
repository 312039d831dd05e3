import type { TransferSetup } from '../../../lambdas/transfer/program';
import { audit } from '../../../lib/audit/audit';
import type { Stored } from './load';
import { openReleasedWorld, type ReleasedWorld } from './world';

/** How a transfer in each state must end: if it may go on, and if its sender cancels it. */
const ENDINGS: Record<string, [goingOn: string, cancelled: string]> = {
  'never started': ['completed', 'rejected'],
  'quoted, never started': ['completed', 'rejected'],
  'in review': ['completed', 'rejected'],
  screened: ['completed', 'rejected'],
  reserved: ['completed', 'compensated'],
  swapped: ['completed', 'compensated'],
  paused: ['completed', 'compensated'],
  'settlement pending': ['compensated', 'compensated'],
  'settlement sent, reply lost': ['completed', 'compensated'],
  settled: ['completed', 'compensated'],
  'payout pending': ['completed', 'compensated'],
  'payout sent, reply lost': ['completed', 'completed'],
  'payout lost on its way': ['compensated', 'compensated'],
  'paid, not booked': ['completed', 'completed'],
  cancelled: ['compensated', 'compensated'],
  'recall pending': ['compensated', 'compensated'],
  'payout refused': ['compensated', 'compensated'],
  'recovery pending': ['compensated', 'compensated'],
  'settlement undone': ['compensated', 'compensated'],
  'refunded, not ended': ['compensated', 'compensated'],
  'return received': ['returned', 'returned'],
  'stuck: stalled': ['completed', 'compensated'],
  'stuck: payout_unknown': ['completed', 'completed'],
  'stuck: settle_unknown': ['compensated', 'compensated'],
  'stuck: compensation_failed at settle': ['compensated', 'compensated'],
  'stuck: compensation_failed at reserve': ['compensated', 'compensated'],
  'stuck: step_stuck': ['completed', 'completed'],
  'aside: recovery_open': ['compensated', 'compensated'],
  'aside: paid_after_refund': ['compensated', 'compensated'],
  'aside: failed_after_paid': ['completed', 'completed'],
  'ended: completed': ['completed', 'completed'],
  'ended: completed after review': ['completed', 'completed'],
  'ended: rejected': ['rejected', 'rejected'],
  'ended: compensated at settle': ['compensated', 'compensated'],
  'ended: compensated at payout': ['compensated', 'compensated'],
  'ended: written_off at settle': ['written_off', 'written_off'],
  'ended: written_off at payout': ['written_off', 'written_off'],
  'ended: returned': ['returned', 'returned'],
};

/** Where a refund leaves more than gas behind. */
const LEFT_BEHIND: Record<string, object> = {
  'aside: paid_after_refund': { payouts: 1 },
  'ended: written_off at settle': {
    settlementsKept: 1,
    ledger: { 'expense.write_off.USDC': '1078941630', 'asset.float.chain.USDC': '-1078941630' },
  },
  'ended: written_off at payout': {
    payouts: 1,
    ledger: { 'expense.write_off.KES': '13828664', 'asset.float.bank.KES': '-13828664' },
  },
  'ended: returned': {
    ledger: { 'expense.return_shortfall.KES': '28664', 'asset.float.bank.KES': '-28664' },
  },
};

/** In minor units, debits positive: the journals of docs/architecture.md, summed. */
const PAID = {
  customer: '100000',
  'revenue.fee.corridor.EUR': '-485',
  'equity.fx_position.EUR': '-99515',
  'equity.fx_position.USDC': '1078941630',
  'asset.float.chain.USDC': '-1078941630',
  'asset.float.bank.KES': '83473',
  'revenue.fee.fx_spread.KES': '-83473',
};

const ACTION_FOR: Record<string, string> = {
  screening_review: 'approve',
  recovery_open: 'confirm_recovered',
  paid_after_refund: 'confirm_recovered',
  failed_after_paid: 'resolve',
};

/** Where a cancel could change nothing. */
const CANCEL_REFUSALS: Record<string, string> = {
  'paid, not booked': 'already_paid',
  'stuck: step_stuck': 'already_paid',
  'stuck: payout_unknown': 'needs_operator',
  'stuck: settle_unknown': 'needs_operator',
  'stuck: compensation_failed at settle': 'needs_operator',
  'stuck: compensation_failed at reserve': 'needs_operator',
};

const STATES = Object.keys(ENDINGS);

/** Declares the tests that bring each of the release's transfers to its end. `changes` may give other steps. */
export function testEndings(stored: Stored, changes: Partial<TransferSetup> = {}) {
  const { transfers } = stored.facts;

  test('by retry and sweep beside the migrations, and then by a return', async () => {
    const world = await openReleasedWorld(stored, changes);
    await world.operator.request('PATCH', '/v1/corridors/EUR-KES', { body: { paused: false } });
    await decideCases(world);
    await Promise.all([world.runToRest(), world.migrate()]);
    await expectEndings(world, transfers, (state) => ENDINGS[state]![0]);

    for (const state of STATES.filter((each) => ENDINGS[each]![0] === 'completed')) {
      const body = { amount: { amount: '138286.64', currency: 'KES' }, reason: 'Wallet closed' };
      await world.operator.request('POST', `/v1/transfers/${transfers[state]}/returns`, { body });
    }
    await world.runToRest();
    await expectEndings(world, transfers, (state) => ENDINGS[state]![0].replace('completed', 'returned'));
    expect((await audit(world.operator)).differences).toEqual([]);
  }, 180_000);

  test('by a cancel', async () => {
    const world = await openReleasedWorld(stored, changes);
    for (const state of STATES.filter((each) => !/^(ended|aside)/.test(each))) {
      const refusal = await world.client.transfers.cancel(transfers[state]).then(
        () => undefined,
        ({ code }) => code,
      );
      expect([state, refusal]).toEqual([state, CANCEL_REFUSALS[state]]);
    }
    await world.runToRest();
    await decideCases(world);
    await world.runToRest();
    await expectEndings(world, transfers, (state) => ENDINGS[state]![1]);
    expect((await audit(world.operator)).differences).toEqual([]);
  }, 180_000);
}

async function decideCases({ operator, sandbox }: ReleasedWorld) {
  for await (const { id, reason, transferId } of operator.cases.list({ status: 'open' })) {
    if (!transferId) continue;
    await sandbox.act(transferId, 'heal');
    const body = { action: ACTION_FOR[reason] ?? 'retry', note: 'After the upgrade' };
    await operator.request('POST', `/v1/cases/${id}/actions`, { body });
  }
}

async function expectEndings(
  world: ReleasedWorld,
  transfers: Record<string, string>,
  endingOf: (state: string) => string,
) {
  const [found, expected] = [{}, {}];
  for (const state of STATES) {
    const status = endingOf(state);
    found[state] = await moneyOf(world, transfers[state]);
    expected[state] =
      status === 'completed'
        ? { status, openCases: 0, balance: '0.00', payouts: 1, settlementsKept: 1, ledger: PAID }
        : {
            status,
            openCases: 0,
            balance: '1000.00',
            payouts: status === 'returned' ? 1 : 0,
            settlementsKept: 0,
            ledger: {},
            ...LEFT_BEHIND[state],
          };
  }
  expect(found).toEqual(expected);
}

/** By the transfer, the sender's account, the partners' own books and the ledger, gas aside. */
async function moneyOf({ stored, operator }: ReleasedWorld, id: string) {
  const transfer = await stored(id);
  const { payoutsPaid, settlementsSent, settlementsRecovered } = await transfer.partners();
  const changes = Object.entries(await transfer.changes()).filter(([account]) => !account.endsWith('.ETH'));
  const { record } = await transfer.read();
  return {
    status: record.ending,
    openCases: record.cases.length,
    balance: (await operator.accounts.get(transfer.accountId)).balance.amount,
    payouts: payoutsPaid,
    settlementsKept: settlementsSent - settlementsRecovered,
    ledger: Object.fromEntries(
      changes.map(([account, net]) => [
        account.includes(transfer.accountId) ? 'customer' : account,
        `${net}`,
      ]),
    ),
  };
}
