import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { SendAnswer, StatusAnswer } from '../../../lambdas/partners/ports';
import type { ConformanceCheck, PaymentHarness, PaymentScenario } from './harness';

/** What a rail and a settlement partner have in common. */
interface Payer<Request> {
  send(request: Request): Promise<SendAnswer>;
  status(request: Request): Promise<StatusAnswer>;
  recall(request: Request): Promise<StatusAnswer>;
}

type Harness<Request> = PaymentHarness<Payer<Request>, Request>;

const MAX_ROUNDS = 10;

/** Lets the partner work, and asks as the saga would, until the answer is no longer `pending`. */
export async function outcomeOf<Adapter, Request, Answer extends StatusAnswer>(
  harness: Pick<PaymentHarness<Adapter, Request>, 'adapter' | 'advance'>,
  request: Request,
  ask: (adapter: Adapter) => Promise<Answer>,
): Promise<Answer> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await harness.advance(request);
    const answer = await ask(harness.adapter());
    if (answer.kind !== 'pending') return answer;
  }
  return assert.fail(`Still pending after the partner advanced ${MAX_ROUNDS} times.`);
}

async function assertTimesPaid<Request>(
  harness: Harness<Request>,
  request: Request,
  expected: number,
): Promise<void> {
  await harness.advance(request);
  const paid = await harness.timesPaid(request);
  assert.equal(paid, expected, `The partner's books show ${paid} payments under the key, not ${expected}.`);
}

function assertKind(answer: StatusAnswer, ...kinds: StatusAnswer['kind'][]): void {
  assert.ok(kinds.includes(answer.kind), `Expected ${kinds.join(' or ')}, but got ${inspect(answer)}.`);
}

/** Waits for the payment to end, and requires that it was made once. */
async function assertPaidOnce<Request>(harness: Harness<Request>, request: Request): Promise<StatusAnswer> {
  const answer = await outcomeOf(harness, request, (adapter) => adapter.status(request));
  assertKind(answer, 'done');
  await assertTimesPaid(harness, request, 1);
  return answer;
}

/** A refusal bound to the key starts a refund at once, so a send that arrives after it must pay nothing. */
async function assertRefusalHolds<Request>(
  harness: Harness<Request>,
  request: Request,
  answer: StatusAnswer,
): Promise<void> {
  if (answer.kind === 'refused' && answer.boundToKey) {
    assertKind(await harness.adapter().send(request), 'refused');
  }
  await assertTimesPaid(harness, request, 0);
}

async function sent<Request>(harness: Harness<Request>, scenario: PaymentScenario): Promise<Request> {
  const request = await harness.arrange(scenario);
  const sending = harness.adapter().send(request);
  // Throwing is how an adapter says that it does not know.
  const answer = await (scenario === 'reply_lost' ? sending.catch(() => undefined) : sending);
  if (answer) assertKind(answer, 'pending', 'done');
  return request;
}

export function paymentChecks<Request>(): ConformanceCheck<Harness<Request>>[] {
  return [
    {
      name: 'answers done only once the partner has paid',
      async run(harness) {
        const request = await harness.arrange('accepted');
        const answers = [await harness.adapter().send(request), await harness.adapter().status(request)];
        if (answers.some(({ kind }) => kind === 'done')) {
          assert.equal(await harness.timesPaid(request), 1, 'Answered done before the partner had paid.');
        }
        await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'pays once when the same key is sent twice, and again after it was paid',
      async run(harness) {
        const request = await sent(harness, 'accepted');
        assertKind(await harness.adapter().send(request), 'pending', 'done');
        await assertPaidOnce(harness, request);
        assertKind(await harness.adapter().send(request), 'pending', 'done');
        await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'pays once when the same key is sent twice at the same moment',
      async run(harness) {
        const request = await harness.arrange('accepted');
        const twins = await Promise.allSettled([1, 2].map(() => harness.adapter().send(request)));
        for (const twin of twins) if (twin.status === 'fulfilled') assertKind(twin.value, 'pending', 'done');
        await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'pays each of two keys',
      async run(harness) {
        const requests = [await sent(harness, 'accepted'), await sent(harness, 'accepted')];
        for (const request of requests) await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'finds a payment whose reply was lost',
      async run(harness) {
        await assertPaidOnce(harness, await sent(harness, 'reply_lost'));
      },
    },
    {
      name: 'pays once when a send is repeated after a lost reply',
      async run(harness) {
        const request = await sent(harness, 'reply_lost');
        await Promise.allSettled([harness.adapter().send(request)]);
        await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'answers not_found for the status of an unknown key, pays nothing, and still accepts the key',
      async run(harness) {
        const request = await harness.arrange('accepted');
        assertKind(await harness.adapter().status(request), 'not_found');
        await assertTimesPaid(harness, request, 0);
        assertKind(await harness.adapter().send(request), 'pending', 'done');
        await assertPaidOnce(harness, request);
      },
    },
    {
      name: 'answers a recall of an unknown key with not_found, or blocks the key for good',
      async run(harness) {
        const request = await harness.arrange('accepted');
        const answer = await harness.adapter().recall(request);
        assertKind(answer, 'not_found', 'refused');
        await assertRefusalHolds(harness, request, answer);
      },
    },
    {
      name: 'answers a recall before settlement with what the partner then did',
      async run(harness) {
        const request = await sent(harness, 'accepted');
        const first = await harness.adapter().recall(request);
        const last = await outcomeOf(harness, request, (adapter) => adapter.recall(request));
        assertKind(first, 'pending', last.kind);
        assertKind(last, harness.grantsRecalls ? 'refused' : 'done');
        if (last.kind === 'done') await assertTimesPaid(harness, request, 1);
        else await assertRefusalHolds(harness, request, last);
      },
    },
    {
      name: 'answers a recall after settlement with done, under the same reference',
      async run(harness) {
        const request = await sent(harness, 'accepted');
        const paid = await assertPaidOnce(harness, request);
        assertKind(await harness.adapter().recall(request), 'pending', 'done');
        assert.deepEqual(await outcomeOf(harness, request, (adapter) => adapter.recall(request)), paid);
        await assertTimesPaid(harness, request, 1);
      },
    },
    {
      name: 'reports a refusal, pays nothing, and answers a recall that follows it',
      async run(harness) {
        const request = await harness.arrange('refused');
        let answer: StatusAnswer = await harness.adapter().send(request);
        if (answer.kind === 'pending') {
          answer = await outcomeOf(harness, request, (adapter) => adapter.status(request));
        }
        assertKind(answer, 'refused');
        assertKind(await harness.adapter().recall(request), 'refused', 'not_found');
        await assertRefusalHolds(harness, request, answer);
      },
    },
  ];
}
