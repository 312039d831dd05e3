import { memoryBucket, receive } from '../../support/bank';
import { Webhook } from 'standardwebhooks';
import { deliver } from '../../../lambdas/events/sender';
import { sweepOutbox } from '../../../lambdas/events/sweep';
import { openWebhooks } from '../../../lambdas/events/webhooks';
import { audit } from '../../../lib/audit/audit';
import { WALLET } from '../../api/world';
import { lasting } from './lasting';
import { EACH_FORMAT } from './load';
import { openReleasedWorld, type ReleasedWorld } from './world';

describe.each(EACH_FORMAT)('format $format', (stored) => {
  const { facts } = stored;
  let world: ReleasedWorld;

  const { accountId, frozenId, deposit, statement } = facts.books;
  const ANSWERS = stored.linesOf('answers').map(({ as, path, body }) => [path, as, body]);

  describe.each(['before', 'after'])('%s the migrations, with nothing changed', (when) => {
    beforeAll(async () => {
      world = await openReleasedWorld(stored);
      if (when === 'after') await world.migrate();
    });

    test.each(ANSWERS)('GET %s answers all that it did in the release', async (path, as, body) => {
      expect((await world.withKey(as).request('GET', path)).body).toMatchObject(lasting(body));
    });

    test('every journal reads, and adds up to the stored balances, totals and checkpoint', async () => {
      expect(await audit(world.operator)).toMatchObject({
        journals: stored.linesOf('journals').length,
        differences: [],
      });
    });

    test('its totals give profit by corridor, gas, a short return and write-offs included', async () => {
      const { corridors } = await world.operator.reports.profit({ from: '2026-03-01' });

      expect(corridors.map(({ corridor, lines }) => [corridor, lines.map(({ kind }) => kind)])).toEqual([
        ['EUR-KES', ['fees', 'spread', 'gas', 'shortfalls', 'write_offs', 'write_offs']],
      ]);
    });

    test('a revoked key, a scope and a pause still hold', async () => {
      await expect(world.withKey('revoked').accounts.get(accountId)).rejects.toMatchObject({ status: 401 });
      await expect(world.withKey('reader').accounts.deposit(accountId, deposit)).rejects.toMatchObject({
        status: 403,
      });
      const quote = { send: deposit.amount, receiveCurrency: 'KES' };
      await expect(world.client.quotes.create(quote)).rejects.toMatchObject({ code: 'corridor_paused' });
    });

    test('a request that is repeated under its idempotency key is a replay', async () => {
      for (const { as, path, body, idempotencyKey, id } of facts.posts) {
        const reply = await world.withKey(as).request('POST', path, { body, idempotencyKey });
        expect({ path, ...reply }).toMatchObject({ path, replayed: true, body: { id } });
      }
    });

    test('a deposit under a known reference is not booked again', async () => {
      await world.operator.accounts
        .deposit(accountId, deposit)
        .catch((error) => expect(error.status).toBe(409));
      expect((await world.client.accounts.get(accountId)).balance.amount).toBe('1000.00');
    });

    test('a statement that is imported again matches as before, and books nothing', async () => {
      const before = await world.operator.ledger.trialBalance();
      const { statements } = await receive(world.service, memoryBucket(), statement);

      expect(statements).toMatchObject([{ matched: { deposit: 1, withdrawal: 1 } }]);
      expect(await world.operator.ledger.trialBalance()).toEqual(before);
    });
  });

  test('an unused quote buys one transfer at its price, and none from a frozen account', async () => {
    await world.operator.request('PATCH', '/v1/corridors/EUR-KES', { body: { paused: false } });
    const send = (from: string) =>
      world.client.transfers.create({
        accountId: from,
        beneficiary: WALLET as never,
        quoteId: facts.unusedQuoteId,
      });

    await expect(send(frozenId)).rejects.toMatchObject({ code: 'account_frozen' });
    expect(await send(accountId)).toMatchObject({ receive: { amount: '138286.64', currency: 'KES' } });
    await expect(send(accountId)).rejects.toMatchObject({ code: 'quote_used' });
  });

  test("pending deliveries and unrelayed events go out, signed with the endpoint's secret", async () => {
    const { clock, service, client } = world;
    const queue: never[] = [];
    const webhooks = openWebhooks(service.store, service.state, async ({ endpointId, id, turn }, lane) => {
      queue.push({ endpointId, id, turn, lane } as never);
    });
    const post = async ({ headers, body }) => {
      const signature = new Webhook(facts.webhook.secret).sign(
        headers['webhook-id'],
        new Date(clock.now()),
        body,
      );
      return { httpStatus: headers['webhook-signature'].includes(signature) ? 204 : 400 };
    };
    const statuses = async () => {
      const path = `/v1/webhook-endpoints/${facts.webhook.id}/deliveries?limit=200`;
      return (await client.request<{ data: { status: string }[] }>('GET', path)).body.data.map(
        ({ status }) => status,
      );
    };
    const unrelayed = stored
      .linesOf('state')
      .filter(({ ownerKey }) => ownerKey?.S.startsWith('events#unsent'));
    expect((await statuses()).sort()).toEqual(['abandoned', 'delivered', 'pending']);

    clock.advance(3_600_000);
    await sweepOutbox(webhooks);
    for (const message of queue) await deliver({ ...webhooks, retrySeconds: [], post }, message);

    expect(unrelayed.length).toBeGreaterThan(0);
    expect((await statuses()).sort()).toEqual([
      'abandoned',
      ...Array(2 + unrelayed.length).fill('delivered'),
    ]);
  });
});
