import { SENDER_JOB } from '../../lambdas/batches/names';
import { senderHandler } from '../../lambdas/batches/sender';
import { type Job, jobKey, readJobs } from '../../lambdas/jobs/job';
import { openWorld } from '../cli/world';

export type World = Awaited<ReturnType<typeof openBatchWorld>>;

const phoneOf = (worker: number) => `+254${712_300_001 + worker}`;

export function rowOf(worker: number, changes: object = {}) {
  const beneficiary = { type: 'mobile_money', name: `Worker ${worker}`, phone: phoneOf(worker) };
  return { beneficiary, amount: `${1000 + worker}.50`, ...changes };
}

export const rowsOf = (count: number) => Array.from({ length: count }, (_, worker) => rowOf(worker));
export const paymentsIn = (rows: ReturnType<typeof rowOf>[]) =>
  rows.map(({ beneficiary, amount }) => `${beneficiary.phone} KES ${amount}`).sort();

/** The API, the sender and real sagas on emulator tables. The sagas run while the sender pauses between rows. */
export async function openBatchWorld(options?: Parameters<typeof openWorld>[0]) {
  const world = await openWorld(options);
  const { client, operator, clock, setup, service } = world;
  const sleep = clock.sleep.bind(clock);
  let names = 0;

  /** Gives each of the sender's jobs its turns until it ends or waits. `onPause` stands in for the sagas. */
  async function send(onPause: () => Promise<unknown> = world.runSagas) {
    clock.sleep = async (milliseconds) => void (await onPause(), await sleep(milliseconds));
    try {
      for (const { sk: id, dueAt, lockedUntil = 0 } of await readJobs(service.state, SENDER_JOB)) {
        clock.set(Math.max(clock.now(), dueAt, lockedUntil));
        do await senderHandler(setup, service)({ id });
        while (((await service.state.get<Job>(jobKey(SENDER_JOB, id)))?.dueAt ?? Infinity) <= clock.now());
      }
    } finally {
      clock.sleep = sleep;
    }
    await onPause();
  }

  async function draft(accountId: string, rows: object[], changes: object = {}): Promise<string> {
    const batch = { accountId, name: `Run ${++names}`, amountsIn: 'KES', receiveCurrency: 'KES', ...changes };
    const { id } = await client.post('/v1/batches', batch);
    await client.post(`/v1/batches/${id}/rows`, { rows });
    return id;
  }

  async function act(action: 'submit' | 'retry', id: string, changes: object = {}) {
    const { version, rowCount } = await client.get(`/v1/batches/${id}/preview`);
    return client.call('POST', `/v1/batches/${id}/${action}`, { version, rowCount, ...changes });
  }

  return {
    ...world,
    send,
    draft,
    act,
    /** So that no test pays for the batches that another left waiting. */
    async forgetWork() {
      world.started.length = 0;
      for (const job of await readJobs(service.state, SENDER_JOB))
        await service.store.commit(() => [service.state.delete(job)]);
    },
    setRate: (rate: string) => operator.ok('PUT', '/v1/rates', { rates: [{ from: 'EUR', to: 'KES', rate }] }),
    async submitted(...args: Parameters<typeof draft>) {
      const id = await draft(...args);
      expect(await act('submit', id)).toMatchObject({ status: 202 });
      return id;
    },
    statusesOf: async (id: string) =>
      (await client.pages(`/v1/batches/${id}/rows`)).flat().map(({ status }) => status),
    /** What the rail's own books say that it paid out of this account's transfers. */
    async paidFrom(accountId: string) {
      const paid: string[] = [];
      for (const { id, beneficiary, receive } of await world.transfersOf(accountId)) {
        const { payoutsPaid } = await operator.get(`/v1/sandbox/transfers/${id}`);
        const { type, name, ...account } = beneficiary;
        paid.push(
          ...Array(payoutsPaid).fill(
            `${Object.values(account).sort().join(' ')} ${receive.currency} ${receive.amount}`,
          ),
        );
      }
      return paid.sort();
    },
  };
}
