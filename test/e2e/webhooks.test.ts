import { randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { OUTBOX_SWEEP_JOB } from '../../lambdas/events/definition';
import { Endpoints } from '../../lambdas/events/endpoints';
import { eventWrite } from '../../lambdas/events/outbox';
import { Store } from '../../lambdas/store/store';
import { inPartition } from '../../lambdas/store/table';
import { type Reply, serve } from '../partners/support/server';
import { runDeployedJob } from '../support/jobs';
import { fundedAccount, get, ok, post, send, stack, waitFor, waitForEnd } from '../support/stack';

jest.setTimeout(180_000);

const store = new Store();
const state = store.table(stack.outputs.StateTable!);

const cleanUps: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** A tenant of the test's own, so that its endpoints hear of no other test's transfers. */
async function newTenant() {
  const name = `hooks-${randomUUID().slice(0, 8)}`;
  const { key } = await post('/v1/keys', { role: 'client', name, tenant: name });

  // Funded, and the deposit's event handed on, before any endpoint exists: endpoints then hear only of transfers.
  const accountId = await fundedAccount('2000.00', 'EUR', key);
  const [{ journalId }] = (
    await waitFor(
      () => get(`/v1/accounts/${accountId}/entries`, key),
      ({ data }) => data.length > 0,
    )
  ).data;
  await waitFor(
    () => state.query<{ ownerKey?: string }>({ key: inPartition(`event#${journalId}`) }),
    ([stored]) => stored && !stored.ownerKey,
  );

  async function transfer(changes: object = {}) {
    return waitForEnd((await send(accountId, changes, key)).id);
  }

  /** A receiver that verifies each request. `answer` is told how often that event has come. */
  async function endpoint(answer: (arrivals: number) => Reply = () => ({ status: 204 })) {
    const heard: { event: { id: string; type: string }; reply: Reply }[] = [];
    const unverified: unknown[] = [];
    const server = await serve(({ body, headers }) => {
      try {
        const event = new Webhook(created.secret).verify(body, headers as Record<string, string>) as never;
        const reply = answer(heard.filter((each) => each.event.id === headers['webhook-id']).length + 1);
        heard.push({ event, reply });
        return reply;
      } catch (error) {
        unverified.push(error);
        return { status: 400 };
      }
    });
    const created = await post('/v1/webhook-endpoints', { url: server.url }, key);
    const path = `/v1/webhook-endpoints/${created.id}`;
    cleanUps.push(async () => {
      await ok('DELETE', path, { key });
      await server.stop();
      expect(unverified).toEqual([]);
    });
    const log = async (query = '') => (await get(`${path}/deliveries${query}`, key)).data;
    const delivered = (count: number) =>
      waitFor(
        () => log('?status=delivered'),
        ({ length }) => length >= count,
      );
    return { path, heard, log, delivered };
  }

  return { name, key, transfer, endpoint };
}

test('a receiver that fails at first gets one verified event for each compensation and for the ending', async () => {
  const tenant = await newTenant();
  const receiver = await tenant.endpoint((arrivals) => ({ status: arrivals === 1 ? 500 : 204 }));

  const { id } = await tenant.transfer({ simulate: 'payout_rejected' });
  const deliveries = await receiver.delivered(4);

  const { data: events } = await get(`/v1/events?transferId=${id}`, tenant.key);
  expect(events.map(({ type, data }) => [type, data.step]).reverse()).toEqual([
    ['transfer.step_compensated', 'settle'],
    ['transfer.step_compensated', 'swap'],
    ['transfer.step_compensated', 'reserve'],
    ['transfer.compensated', undefined],
  ]);
  expect(await receiver.log()).toHaveLength(4);
  for (const event of events) {
    expect(receiver.heard.filter((each) => each.event.id === event.id).slice(0, 2)).toEqual([
      { event, reply: { status: 500 } },
      { event, reply: { status: 204 } },
    ]);
    const { attempts } = deliveries.find((delivery) => delivery.event.id === event.id);
    expect(attempts.length).toBeGreaterThan(1);
    expect(attempts.at(-1).httpStatus).toBe(204);
  }
});

test("an endpoint that never answers holds up neither its tenant's other endpoint nor another tenant's", async () => {
  const [unlucky, other] = [await newTenant(), await newTenant()];
  const dead = await unlucky.endpoint(() => 'hang');
  const [sibling, neighbour] = [await unlucky.endpoint(), await other.endpoint()];

  await unlucky.transfer();
  // Its second attempt is made from the slow lane, and hangs while the next transfers run.
  await waitFor(() => dead.heard.length >= 2);
  await Promise.all([unlucky.transfer({ simulate: 'screening_rejected' }), other.transfer()]);

  expect(await sibling.delivered(2)).toMatchObject([
    { event: { type: 'transfer.rejected' } },
    { event: { type: 'transfer.completed' } },
  ]);
  expect(await neighbour.delivered(1)).toMatchObject([{ event: { type: 'transfer.completed' } }]);
  const stuck = await waitFor(dead.log, ({ length }) => length === 2);
  expect(stuck).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
  expect(stuck[1].attempts[0]).toMatchObject({ httpStatus: null, error: 'timeout' });
  expect((await new Endpoints(store, state).list(unlucky.name)).at(-1)).toMatchObject({ lane: 'slow' });
});

test('a redelivery sends the same event again', async () => {
  const tenant = await newTenant();
  const receiver = await tenant.endpoint();
  await tenant.transfer();
  const [first] = await receiver.delivered(1);
  receiver.heard.length = 0;

  await post(`${receiver.path}/deliveries/${first.id}/redeliver`, undefined, tenant.key);

  const [again] = await receiver.delivered(1);
  expect(again.attempts.length).toBeGreaterThan(first.attempts.length);
  expect(receiver.heard[0]!.event).toEqual(first.event);
});

test('the sweep delivers an event that the stream did not bring', async () => {
  const tenant = await newTenant();
  const { id } = await tenant.transfer();
  const read = () => state.query<{ ownerKey?: string }>({ key: inPartition(`event#${id}`) });
  await waitFor(read, ([stored]) => stored && !stored.ownerKey);
  const receiver = await tenant.endpoint();
  const [{ type, data }] = (await get(`/v1/events?transferId=${id}`)).data;

  // Writing over the event marks it unsent again, by a change that the relay's filter passes over.
  await store.commit(() => [eventWrite(state, { tenant: tenant.name, type, data, at: Date.now() - 60_000 })]);
  await runDeployedJob(state.name, OUTBOX_SWEEP_JOB);

  expect(await receiver.delivered(1)).toMatchObject([{ event: { type, data } }]);
});
