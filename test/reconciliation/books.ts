import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { randomUUID } from 'node:crypto';
import { TrialBalance } from '../../lambdas/ledger/trial-balance';
import { parseMoney } from '../../lambdas/money/amount';
import { createAdapter } from '../../lambdas/partners/sepa/adapter';
import { paymentIdOf } from '../../lambdas/partners/sepa/ids';
import { readStatements } from '../../lambdas/reconciliation/camt053';
import { importStatement, type Reconciler } from '../../lambdas/reconciliation/import';
import { reconcileLines } from '../../lambdas/reconciliation/reconcile';
import { registerStatement } from '../../lambdas/reconciliation/statements';
import {
  DEFAULT_RETRY,
  type ExecutionState,
  type TaskName,
  unwindingOrder,
} from '../../lambdas/saga/definition';
import { statusOf } from '../../lambdas/saga/record';
import { taskHandler } from '../../lambdas/saga/task';
import { acceptTransfer } from '../../lambdas/transfer/accept';
import { getAccount, openAccount } from '../../lambdas/accounts/accounts';
import { bookBankMovement } from '../../lambdas/accounts/bank-movements';
import { listCases } from '../../lambdas/transfer/cases';
import { transferProgram, type TransferSetup } from '../../lambdas/transfer/program';
import { hearFromRail } from '../../lambdas/transfer/rail-news';
import { openService } from '../../lambdas/transfer/service';
import { listTransfers } from '../../lambdas/transfer/transfers';
import { StandInBank } from '../partners/sepa/bank';
import { OUR_IBAN } from '../partners/sepa/bank-files';
import { TestClock } from '../support/clock';
import { openTables } from '../support/tables';

export const eur = (amount: string) => parseMoney({ amount, currency: 'EUR' });

const wait = { deadlineSeconds: 86_400, firstPollSeconds: 60, maxPollSeconds: 60 };
const timing = { wait, undoWait: wait, lagSeconds: 0 };
const config: TransferSetup['config'] = {
  mode: 'live',
  corridors: [
    {
      ...{ from: 'EUR', to: 'EUR', feeBasisPoints: 0, fixedFee: '1.00', spreadBasisPoints: 0 },
      ...{ maxReceive: '5000', screening: 'approving', rail: 'sepa' },
      beneficiary: { type: 'iban', countries: 'SEPA' },
    },
  ],
  partners: { approving: { port: 'screening', timing }, sepa: { port: 'rail', timing } },
  timing: {
    quoteSeconds: 60,
    review: wait,
    pause: wait,
    retry: DEFAULT_RETRY,
    timeoutSeconds: 25,
    leaseSeconds: 300,
  },
  defaultRates: {},
};

/** A customer with EUR 1,000.00 deposited as `OPENING`, the real saga and SEPA rail, and the stand-in bank. */
export async function openBooks() {
  const clock = new TestClock();
  const { store, state, journals, partners } = await openTables({ clock });
  const [s3, bucket] = [new S3Client({}), `sepa-${randomUUID()}`];
  await s3.send(new CreateBucketCommand({ Bucket: bucket }));
  const bank = new StandInBank(s3, bucket);
  const options = { debtor: { name: 'Counterpost GmbH', iban: OUR_IBAN }, outboundPrefix: 'outbound/' };
  const setup: TransferSetup = {
    config,
    adapters: {
      approving: { port: 'screening', createAdapter: () => ({ screen: async () => ({ kind: 'approved' }) }) },
      sepa: { port: 'rail', createAdapter, options },
    },
    tables: { state: state.name, journals: journals.name, partners: partners.name },
    resources: { sepa: { bucket } },
  };
  const started: ExecutionState[] = [];
  const service = openService(setup, store, { start: async (execution) => void started.push(execution) });
  const { sagas } = service;

  /** Runs each execution that was started, until it ends or has to wait. */
  async function runSagas() {
    for (const execution of started.splice(0)) {
      const run = async (tasks: TaskName[]) => {
        for (const task of tasks) await taskHandler(transferProgram(setup), task, sagas)(execution);
      };
      const forward = sagas.definition.steps.map(({ name }) => ({ role: 'step' as const, step: name }));
      const back = unwindingOrder(sagas.definition).map(({ name }) => ({
        role: 'undo' as const,
        step: name,
      }));
      await run(forward)
        .catch((error) =>
          error.name === 'Refused' ? run([...back, { role: 'end' }]) : Promise.reject(error),
        )
        .catch((error) => /^(Pending|Superseded)/.test(error.name) || Promise.reject(error));
    }
  }
  // Sagas get on while the importer waits for them.
  clock.sleep = (milliseconds) => (clock.advance(milliseconds), runSagas());

  const customer = { tenant: 'acme', currency: 'EUR', holder: { name: 'Lena Fischer' } };
  const { id: accountId } = await openAccount(service, customer);
  const book = (kind: 'deposit' | 'withdrawal', amount: string, reference: string, account = accountId) =>
    bookBankMovement(service, { kind, accountId: account, amount: eur(amount), reference, actor: 'ops' });
  const opening = await book('deposit', '1000.00', 'OPENING');

  const reconciler = (revised = false): Reconciler => ({
    register: (summary) => registerStatement(service, { summary, revised, actor: 'controller' }),
    reconcile: (statementId, lines) => reconcileLines(service, { statementId, lines, actor: 'controller' }),
  });

  async function hear(key: string) {
    for (const id of await service.adapters.get('rail', 'sepa').readFile!(key)) {
      await hearFromRail(service, 'sepa', id);
    }
    await runSagas();
  }

  /** Sends EUR 101.00, of which the bank is asked to pay 100.00. */
  async function sent() {
    const { record } = await acceptTransfer(service, 'acme', {
      accountId,
      beneficiary: { type: 'iban', name: 'Zoë Müller', iban: 'NL91ABNA0417164300' },
      funding: { send: eur('101.00'), receiveCurrency: 'EUR' },
    });
    await runSagas();
    await bank.collect();
    return { id: record.id, ref: paymentIdOf(`${record.id}:payout`) };
  }

  return {
    ...{ service, bank, opening, book, reconciler, hear, sent, runSagas },
    /** Replays each transfer, as the sweeper would if its execution never started. */
    async sweep() {
      for (const transfer of (await listTransfers(service, undefined, {}, { limit: 200 })).items) {
        await service.control.nudge(transfer);
      }
      await runSagas();
    },
    otherAccount: async () => (await openAccount(service, customer)).id,
    async paid() {
      const transfer = await sent();
      await hear(await bank.pay(transfer.ref));
      return transfer;
    },
    async importing(xml: string, through = reconciler()) {
      const [statement] = await readStatements([Buffer.from(xml)]);
      const result = await importStatement(through, statement!);
      await runSagas();
      return result;
    },
    status: async (id: string) => statusOf((await sagas.get(id)).record),
    customerBalance: async () => (await getAccount(service, undefined, accountId)).balance.amount,
    ledgerBalance: async (name: string) =>
      (await new TrialBalance(store, state).asOf()).find(({ account }) => account === name)?.balance,
    openCases: async () => (await listCases(service, { status: 'open' }, { limit: 200 })).items,
    /** Every stored item. */
    everything: () => Promise.all([state, journals].map((table) => table.scanPage({ limit: 10_000 }))),
  };
}
