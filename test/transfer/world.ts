// The real handlers and sandbox partners on the emulator's tables, with each invocation in the test's hands.
import { randomUUID } from 'node:crypto';
import { listEvents } from '../../lambdas/events/list';
import { parseBalance, parseMoney } from '../../lambdas/money/amount';
import { SandboxControls } from '../../lambdas/partners/sandbox/controls';
import { SANDBOX_PARTNERS } from '../../lambdas/partners/sandbox/names';
import * as rail from '../../lambdas/partners/sandbox/rail';
import * as screening from '../../lambdas/partners/sandbox/screening';
import * as settlement from '../../lambdas/partners/sandbox/settlement';
import { receiveDeadLetter } from '../../lambdas/saga/dead-letters';
import { statusOf } from '../../lambdas/saga/record';
import { taskHandler } from '../../lambdas/saga/task';
import { acceptTransfer } from '../../lambdas/transfer/accept';
import { getAccount, openAccount } from '../../lambdas/accounts/accounts';
import { bookBankMovement } from '../../lambdas/accounts/bank-movements';
import { actOnCase, listCases } from '../../lambdas/transfer/cases';
import { transferProgram, type TransferSetup } from '../../lambdas/transfer/program';
import { openService } from '../../lambdas/transfer/service';
import { viewOf } from '../../lambdas/transfer/view';
import { resolveConfig } from '../../lib/constructs/config';
import { flowOf } from '../../lib/constructs/saga/flow';
import { TestClock } from '../support/clock';
import { openTables } from '../support/tables';
import { quickClient } from '../support/dynamo';

export const money = (amount: string, currency = 'EUR') => parseMoney({ amount, currency });

/** The sandbox's Lambda timeout and its partners' lag. */
export const QUIET_MS = 11_000;
export const GAS = {
  'expense.network_fee.ETH': 78_000_000_000_000n,
  'asset.float.chain.ETH': -78_000_000_000_000n,
};
export const SETTLED = ['reserve', 'swap', 'settle', 'network_fee'];
export const PAID = [...SETTLED, 'payout'];
export const UNWOUND = [...SETTLED, 'settle:undo', 'swap:undo', 'reserve:undo'];

const ATTEMPTS = 4;
const POLL_MS = 3_000;
const MAX_POLLS = 12;

/** Stands in front of one call. `real` makes it. */
type Around = (real: () => Promise<unknown>, input: string) => Promise<unknown>;
type Hook = 'write' | `${'rail' | 'settlement' | 'screening'}.${string}`;

export const down: Around = () => Promise.reject(new Error('No answer'));
export const replyLost: Around = async (real) => real().then(() => Promise.reject(new Error('Reply lost')));

/** Holds the next call until it is released, as a slow Lambda or network would. */
export function gate() {
  let arrive: () => void, release: () => void;
  const arrived = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  let isUsed = false;
  const hold: Around = async (real) => {
    if (isUsed) return real();
    isUsed = true;
    arrive();
    await released;
    return real();
  };
  return { hold, arrived, release: release! };
}

export async function openWorld(changes: Partial<TransferSetup> = {}) {
  const clock = new TestClock();
  const hooks: Partial<Record<Hook, Around>> = {};
  const client = quickClient();
  client.middlewareStack.add((next, { commandName }) => (args) => {
    const hook = /Put|Transact/.test(commandName!) && hooks.write;
    return hook ? (hook(() => next(args), describe(args.input)) as ReturnType<typeof next>) : next(args);
  });
  const { store, state, journals, partners } = await openTables({ clock, client });

  const hooked = (port: string, { createAdapter }) => ({
    port,
    createAdapter: (options, context) =>
      Object.fromEntries(
        Object.entries(createAdapter(options, context)).map(([name, method]) => [
          name,
          (request) => (hooks[`${port}.${name}`] ?? ((real) => real()))(() => method(request), request.key),
        ]),
      ),
  });
  const setup = {
    config: resolveConfig({}),
    adapters: {
      [SANDBOX_PARTNERS.screening]: hooked('screening', screening),
      [SANDBOX_PARTNERS.settlement]: hooked('settlement', settlement),
      [SANDBOX_PARTNERS.rail]: hooked('rail', rail),
    },
    tables: { state: state.name, journals: journals.name, partners: partners.name },
    ...changes,
  };
  const started: string[] = [];
  const service = openService(setup, store, {
    start: async ({ id, epoch }) => void started.push(`${id}-${epoch}`),
  });
  const { sagas, ledger } = service;
  const sandbox = new SandboxControls(service.adapters, clock);
  const flow = new Map(flowOf(sagas.definition).map((task) => [task.state, task]));

  async function fundedAccount(amount = '1000.00') {
    const { id } = await openAccount(service, {
      tenant: 'demo',
      currency: 'EUR',
      holder: { name: 'L. Fischer' },
    });
    const deposit = { accountId: id, amount: money(amount), reference: randomUUID(), actor: 'test' };
    await bookBankMovement(service, { kind: 'deposit', ...deposit });
    return id;
  }

  /** Accepts EUR 1,000.00 to a Kenyan wallet, and runs nothing yet. */
  async function accept(simulate?: string, changes: object = {}) {
    const { record } = await acceptTransfer(service, 'demo', {
      accountId: 'accountId' in changes ? '' : await fundedAccount(),
      beneficiary: { name: 'A. Wanjiru', type: 'mobile_money', phone: '+254712345678' },
      funding: { send: money('1000.00'), receiveCurrency: 'KES' },
      simulate,
      ...changes,
    });
    return stored(record.id);
  }

  /** A transfer that is in the tables already. */
  async function stored(id: string) {
    const read = () => sagas.get(id);
    const { terms } = await read();

    /** Invokes one state's Lambda once. Returns `ok`, or the name of its error. */
    async function invoke(name: string, epoch?: number): Promise<string> {
      const handler = taskHandler(transferProgram(setup), flow.get(name)!.name, sagas);
      const input = { id, epoch: epoch ?? (await read()).record.epoch, completed: [] };
      return handler(input).then(
        () => 'ok',
        (error) => error.name,
      );
    }

    /** Plays an execution to its end, or to just before `until`, or until it has polled for long. */
    async function run({ from = 'Screen', until = '', epoch = 0 } = {}) {
      epoch ||= (await read()).record.epoch;
      for (let name: string | undefined = from; name && name !== until;) {
        const { next, onFailure, wentForward } = flow.get(name)!;
        let result = await invoke(name, epoch);
        for (let [failures, polls] = [1, 0]; ; result = await invoke(name, epoch)) {
          if (result.startsWith('Pending') && polls++ < MAX_POLLS) clock.advance(POLL_MS);
          else if (result !== 'TaskFailed' || failures++ === ATTEMPTS) break;
        }
        if (result === 'Superseded' || result.startsWith('Pending')) return;
        if (result === 'Stuck')
          return receiveDeadLetter(sagas, {
            id,
            epoch,
            completed: [],
            error: result,
            failed: name,
            remaining: [],
          });
        if (result === 'ok' || result === 'WentForward') name = result === 'ok' ? next : wentForward!.next;
        else if (typeof onFailure === 'string') name = onFailure;
        else return receiveDeadLetter(sagas, { id, epoch, completed: [], error: result, ...onFailure });
      }
    }

    const cases = async () =>
      (await listCases(service, {}, { limit: 200 })).items.filter(({ transferId }) => transferId === id);

    return {
      id,
      accountId: terms.accountId,
      read,
      invoke,
      run,
      cases,
      view: async () => viewOf(service, await read()),
      cancel: async () => service.control.cancel(await read()),
      partners: () => sandbox.counts(id),
      events: async () => (await listEvents(state, { transferId: id }, { limit: 50 })).items.reverse(),
      async act(action, caseId?: string) {
        const open = caseId ?? (await read()).record.cases.at(-1)!.id;
        return actOnCase(service, open, { action, note: 'Asked the partner', actor: 'night-shift' });
      },
      /** Where the money is, by the saga, the account, the ledger and the rail's own book. */
      async outcome() {
        return {
          status: statusOf((await read()).record),
          balance: (await getAccount(service, undefined, terms.accountId)).balance.amount,
          journals: (await ledger.journalsOf(id)).map(({ kind, reverses }) =>
            reverses ? `${kind}:undo` : kind,
          ),
          payouts: (await sandbox.counts(id)).payoutsPaid,
        };
      },
      /** Debits less credits in minor units, for each account that the transfer left changed. */
      async changes() {
        const nets: Record<string, bigint> = {};
        for (const entry of (await ledger.journalsOf(id)).flatMap(({ entries }) => entries)) {
          const sign = entry.direction === 'debit' ? 1n : -1n;
          nets[entry.account] =
            (nets[entry.account] ?? 0n) + sign * parseBalance(entry.amount, entry.currency);
        }
        return Object.fromEntries(Object.entries(nets).filter(([, net]) => net !== 0n));
      },
    };
  }

  return { clock, hooks, setup, service, sandbox, started, fundedAccount, accept, stored };
}

export type World = Awaited<ReturnType<typeof openWorld>>;

export const COMPLETED = { status: 'completed', balance: '0.00', journals: PAID, payouts: 1 };
export const REFUNDED = { status: 'compensated', balance: '1000.00', journals: UNWOUND, payouts: 0 };
export const UNTOUCHED = { status: 'rejected', balance: '1000.00', journals: [], payouts: 0 };

function describe(input: object) {
  return JSON.stringify(input, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
}
