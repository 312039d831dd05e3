import { trialChecks } from '../../lib/doctor/sandbox';
import { Counterpost } from '../../lib/client';
import { openWorld, type World } from '../cli/world';

const KENYA = [{ id: 'EUR-KES', settles: true }];

let world: World;
let queue = Promise.resolve();

beforeAll(async () => void (world = await openWorld()));

type Tamper = (route: string, body: ReturnType<typeof JSON.parse>) => void;

/** Sagas run after each request. `tamper` makes the stack's answers those of a broken one. */
async function trials(tamper?: Tamper, corridors = KENYA) {
  world.intercept(async (route, serve) => {
    const reply = await serve();
    const body = await reply.json();
    const isWaiting = body.status === 'compensating';
    await (queue = queue.then(() => (isWaiting ? world.aMinuteLater(body.id) : world.runSagas())));
    tamper?.(route, body);
    return Response.json(body, { status: reply.status });
  });
  const as = ({ token }: World['client']) => new Counterpost({ url: world.url, key: token!, retries: 0 });
  const checks = await trialChecks({ client: as(world.client), operator: as(world.operator) }, corridors);
  return Object.fromEntries(checks.map(({ name, result, detail }) => [name, `${result}: ${detail}`]));
}

async function expectNothingLeft() {
  expect((await world.operator.get('/v1/cases?status=open')).data).toEqual([]);
  const accounts = (await world.client.pages('/v1/accounts')).flat();
  expect(new Set(accounts.map(({ status }) => status))).toEqual(new Set(['closed']));
}

test('the trials pass in a corridor with no settlement, and tidy away an interrupted run', async () => {
  world.clock.set(Date.now() - 3_600_000);
  const abandoned = await world.aMinuteLater((await world.transfer({ simulate: 'recovery_down' })).id);
  expect(abandoned.status).toBe('compensation_failed');
  world.clock.set(Date.now());

  const found = await trials(undefined, [{ id: 'EUR-XOF-CI', settles: false }]);
  expect(Object.values(found).map((each) => each.split(':')[0])).toEqual([
    'passed',
    'passed',
    'skipped',
    'passed',
  ]);
  await expectNothingLeft();
});

test('each trial fails when the stack breaks its promise, and still leaves no case', async () => {
  const found = await trials((route, body) => {
    if (route.startsWith('GET /v1/sandbox/')) body.payoutsPaid++;
    if (route.startsWith('GET /v1/cases/')) body.reason = 'stalled';
    if (route.includes('trial-balance')) body.accounts.push({ balance: '0.01', currency: 'EUR' });
  });

  expect(found).toEqual({
    paid_transfer: expect.stringMatching(/^failed: .* the rail paid it 2 times/),
    unwound_transfer: expect.stringMatching(/^failed: .* compensated, yet the rail paid it 1 times/),
    dead_letter: expect.stringMatching(/^failed: .* a stalled case.* dead-letter queue/),
    books: expect.stringMatching(/^failed: .* out by EUR 0.01. Run counterpost audit/),
  });
  await expectNothingLeft();
});

test('a request that is carried out twice fails, and so does a wrong ending', async () => {
  const seen = new Set();
  const found = await trials((route, body) => {
    if (route === 'POST /v1/transfers' && seen.has(body.id)) body.id = 'tr_second';
    if (route === 'POST /v1/transfers') seen.add(body.id);
    if (route.startsWith('GET /v1/transfers/') && body.status === 'compensated') body.status = 'rejected';
  });

  expect(found.paid_transfer).toMatch(/^failed: .*tr_second.* Idempotency-Key/);
  expect(found.unwound_transfer).toMatch(/^failed: .* is rejected, not compensated/);
});

test('with no corridor to try, nothing is sent and nothing passes for a trial', async () => {
  await world.operator.ok('PATCH', '/v1/corridors/EUR-KES', { paused: true });

  expect((await trials()).paid_transfer).toMatch(/^skipped: .*EUR-KES is paused/);
  expect((await trials(undefined, [])).dead_letter).toMatch(/^skipped: .*None has only sandbox partners/);
});
