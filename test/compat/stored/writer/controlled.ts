import { createKey, SCOPES } from 'release/lambdas/api/keys';
import { senderHandler } from 'release/lambdas/batches/sender';
import { eraseSome } from 'release/lambdas/erasure/eraser';
import { openSeals } from 'release/lambdas/ledger/seals/seals';
import { TrialBalance } from 'release/lambdas/ledger/trial-balance';
import { readStatements } from 'release/lambdas/reconciliation/camt053';
import { importStatement } from 'release/lambdas/reconciliation/import';
import { treasuryOf } from 'release/lambdas/transfer/holds';
import { resolveConfig } from 'release/lib/constructs/config';
import { CONTROLLED_SANDBOX } from 'release/local/controls';
import { fundFloats } from 'release/local/floats';
import { camt053 } from 'release/test/partners/sepa/bank-files';
import { createSealBucket, runSealer } from 'release/test/support/seals';
import { openWorld } from 'release/test/transfer/world';
import { eur, HOLDER, openApi, WALLET } from './stack';

type Stack = Awaited<ReturnType<typeof openStack>>;

/** A stack with controls, from a month that is sealed and closed to work that is half done in the next. */
export async function writeControlled() {
  const stack = await openStack();
  const { service, clock, setup, keys } = stack;
  clock.set('2026-03-30T09:00:00Z');
  await fundFloats(treasuryOf(service), service.ledger);
  const erased = await closedAccount(stack, 'Erased Ernst');
  await stack.approved(await stack.operator('POST', `/v1/accounts/${erased}/erase`, {}));
  await eraseSome(service);
  const sent = await submitBatch(stack, 'March', 3);
  await stack.sendRows();

  clock.set('2026-04-01T09:00:00Z');
  await closeMonth(stack, '2026-03');
  const statement = await importDeposit(stack);
  const erasing = await closedAccount(stack, 'Leaving Lotte');
  await stack.approved(await stack.operator('POST', `/v1/accounts/${erasing}/erase`, {}));
  const halfSent = await submitBatch(stack, 'April', 4);
  await stack.sendRows(2);
  const holding = await stack.accept('payout_pending');
  await holding.run();
  const { approvals, batches, depositTo } = await askForApprovals(stack);

  return {
    tables: setup.tables,
    answers: await readEverything(stack, [sent, halfSent, batches.held]),
    now: clock.now(),
    keys,
    seals: (await openSeals(setup).list({}, { limit: 100 })).items,
    batches: { sent, halfSent, ...batches },
    approvals,
    accounts: { erased, erasing, depositTo },
    holdingTransfer: holding.id,
    statement,
  };
}

async function openStack() {
  const world = await openWorld({
    config: resolveConfig(CONTROLLED_SANDBOX),
    sealBucket: await createSealBucket(),
  });
  const { service, setup, started, clock } = world;
  const { keys, call } = await openApi(world);
  keys.approver = (await createKey(service, { name: 'second', role: 'operator', scopes: SCOPES })).key;
  const as = (name: string) => (method: string, path: string, body?: object) =>
    call(name, method, path, body);
  const [operator, client] = [as('operator'), as('client')];
  const decide = (verb: string, { approvalId }) =>
    call('approver', 'POST', `/v1/approvals/${approvalId}/${verb}`, { note: 'Checked' });

  async function runStarted() {
    for (const name of started.splice(0)) await (await world.stored(name.replace(/-\d+$/, ''))).run();
  }

  async function newAccount(amount?: string, holder = HOLDER): Promise<string> {
    const { id } = await client('POST', '/v1/accounts', { currency: 'EUR', holder });
    const asked =
      amount &&
      (await operator('POST', `/v1/accounts/${id}/deposits`, { amount: eur(amount), reference: `In ${id}` }));
    if (asked?.approvalId) await decide('approve', asked);
    return id;
  }

  /** The sender pauses before each row. After `count` rows it dies there, as a Lambda may. */
  async function sendRows(count = Infinity) {
    const { sleep } = clock;
    const died = new Error('The sender died');
    clock.sleep = async (milliseconds) => {
      if (count-- === 0) throw died;
      await runStarted();
      clock.advance(milliseconds);
    };
    await senderHandler(
      setup,
      service,
    )({}).catch((error) => {
      if (error !== died) throw error;
    });
    clock.sleep = sleep;
    await runStarted();
  }

  const approved = (asked) => decide('approve', asked);
  return { ...world, keys, operator, client, decide, approved, runStarted, newAccount, sendRows };
}

/** One credit that the import deposits by its funding reference, and one that nobody claims. */
async function importDeposit({ operator, client, newAccount }: Stack) {
  const accountId = await newAccount();
  const { fundingReference } = await client('GET', `/v1/accounts/${accountId}`);
  const file = camt053([
    { amount: '300.00', remittance: fundingReference, bankRef: 'BANK-1' },
    { amount: '12.34', bankRef: 'BANK-2' },
  ]);
  await importStatement(
    {
      register: (summary) => operator('PUT', '/v1/statements', { summary }),
      reconcile: async (id, lines) =>
        (await operator('PUT', `/v1/statements/${id}/lines`, { lines })).results,
      balance: (id, balances) => operator('PUT', `/v1/statements/${id}/balances`, balances),
    },
    (await readStatements([Buffer.from(file)]))[0],
  );
  return { file, accountId };
}

async function closedAccount({ operator, client, newAccount, runStarted }: Stack, name: string) {
  const accountId = await newAccount('100.00', { name });
  const transfer = { accountId, beneficiary: WALLET, send: eur('100.00'), receiveCurrency: 'KES' };
  await client('POST', '/v1/transfers', { ...transfer, reference: `From ${name}` });
  await runStarted();
  await operator('POST', `/v1/accounts/${accountId}/close`, {});
  return accountId;
}

async function draftBatch({ client }: Stack, accountId: string, name: string, count: number, amount: string) {
  const { id } = await client('POST', '/v1/batches', {
    accountId,
    name,
    amountsIn: 'EUR',
    receiveCurrency: 'KES',
  });
  const rows = Array.from({ length: count }, (_, row) => ({
    beneficiary: { ...WALLET, name: `Worker ${row}`, phone: `+254${712_300_001 + row}` },
    amount,
  }));
  await client('POST', `/v1/batches/${id}/rows`, { rows });
  return id;
}

async function submit({ client }: Stack, id: string) {
  const { version, rowCount } = await client('GET', `/v1/batches/${id}/preview`);
  return client('POST', `/v1/batches/${id}/submit`, { version, rowCount });
}

/** Rows of EUR 100.00, from an account that holds 1,000.00. */
async function submitBatch(stack: Stack, name: string, count: number) {
  const id = await draftBatch(stack, await stack.newAccount('1000.00'), name, count, '100.00');
  await submit(stack, id);
  return id;
}

async function closeMonth({ service, clock, operator, approved }: Stack, month: string) {
  await new TrialBalance(service.store, service.state).closeDays();
  await runSealer(service);
  clock.advance(1_200_000);
  await runSealer(service);
  const accept = (await operator('GET', `/v1/ledger/months/${month}`)).blockers.map(({ id }) => id);
  await approved(await operator('POST', `/v1/ledger/months/${month}/close`, { accept, note: 'Month end' }));
}

/** One of each kind that waits, and one that was rejected. */
async function askForApprovals(stack: Stack) {
  const { operator, newAccount, decide } = stack;
  const depositTo = await newAccount();
  const deposit = (reference: string) =>
    operator('POST', `/v1/accounts/${depositTo}/deposits`, { amount: eur('25000.00'), reference });
  const rejected = await deposit('Typo');
  await decide('reject', rejected);

  const payer = await newAccount('12000.00');
  const limit = { perDay: eur('50000.00'), note: 'Payroll' };
  await stack.approved(await operator('PATCH', `/v1/accounts/${payer}/limits`, limit));
  const held = await draftBatch(stack, payer, 'Bonus', 7, '1500.00');
  const entries = [
    { account: 'asset.float.bank.EUR', direction: 'debit', ...eur('70.00') },
    { account: 'equity.capital.EUR', direction: 'credit', ...eur('70.00') },
  ];
  const asked = {
    rejected,
    deposit: await deposit('Sale of a house'),
    journal: await operator('POST', '/v1/ledger/journals', { entries, note: 'Top up' }),
    limits: await operator('PATCH', `/v1/accounts/${depositTo}/limits`, limit),
    key: await operator('POST', '/v1/keys', { name: 'third', role: 'operator', scopes: ['read', 'ledger'] }),
    batch: await submit(stack, held),
  };
  return {
    approvals: Object.fromEntries(Object.entries(asked).map(([kind, { approvalId }]) => [kind, approvalId])),
    batches: { held, draft: await draftBatch(stack, payer, 'Draft', 2, '10.00') },
    depositTo,
  };
}

async function readEverything({ operator }: Stack, batchIds: string[]) {
  const lists = ['approvals', 'audit-log', 'batches', 'accounts', 'transfers', 'cases', 'ledger/seals'];
  const paths = [
    ...[...lists, ...batchIds.map((id) => `batches/${id}/rows`)].map((list) => `${list}?limit=200`),
    ...batchIds.map((id) => `batches/${id}`),
    ...['floats', 'ledger/trial-balance', 'ledger/months/2026-03'],
  ];
  const answers: object[] = [];
  for (const path of paths.map((each) => `/v1/${each}`))
    answers.push({ as: 'operator', path, body: await operator('GET', path) });
  return answers;
}
