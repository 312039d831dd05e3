import type { SendAnswer, StatusAnswer } from '../../lambdas/partners/ports';
import type { PartnerRequest } from '../../lambdas/partners/request';
import {
  type ConformanceCheck,
  type PaymentScenario,
  railChecks,
  samplePayment,
  sampleSettlement,
  screeningChecks,
  type ScreeningScenario,
  settlementChecks,
} from '../../lib/testing/conformance';

const FEE = { amountMinor: 21_000n, currency: 'ETH' };

const PAYMENT_FLAWS = {
  'pays again for a repeated key': 'sent twice, and again after it was paid',
  'checks for a repeat and then pays, in two steps': 'at the same moment',
  'gives every payment the same key': 'each of two keys',
  'takes accepted for paid': 'only once the partner has paid',
  'takes a lost reply for a refusal': 'whose reply was lost',
  'takes an unknown key for a failure': 'status of an unknown key',
  'claims to block a key and does not': 'recall of an unknown key',
  'takes asking for a recall for getting one': 'recall before settlement',
  'claims to recall what was paid': 'recall after settlement',
  'takes a refusal for pending': 'reports a refusal',
};
const SETTLEMENT_FLAWS = {
  'forgets the fee of a revert': 'fees of a refused settlement',
  'lists a fee only the first time': 'fees of a settlement',
  'is repaid each time it asks': 'paid back at most once',
};
type Flaw = keyof typeof PAYMENT_FLAWS | keyof typeof SETTLEMENT_FLAWS;

/** A partner's books and an adapter over them, sound but for the one flaw. */
function partner<Request extends PartnerRequest>(newRequest: () => Request, flaw?: Flaw) {
  const books: { key: string; state: 'held' | 'paid' | 'failed' }[] = [];
  const scenarios = new Map<string, PaymentScenario>();
  const repaid: string[] = [];
  const listed = new Set<string>();
  const find = (key: string) =>
    books.find((entry) => entry.key === key || flaw === 'gives every payment the same key');
  const refused = { kind: 'refused', code: 'recalled', boundToKey: true } as const;

  function answer(key: string) {
    const { state } = find(key)!;
    if (state === 'held') {
      return (
        flaw === 'takes accepted for paid' ? { kind: 'done', ref: key } : { kind: 'pending' }
      ) as SendAnswer;
    }
    if (state === 'failed' && flaw === 'takes a refusal for pending') return { kind: 'pending' } as const;
    const omits =
      (state === 'failed' && flaw === 'forgets the fee of a revert') ||
      (listed.has(key) && flaw === 'lists a fee only the first time');
    listed.add(key);
    const networkFees = omits ? [] : [{ hash: key, fee: FEE }];
    return { ...(state === 'paid' ? ({ kind: 'done', ref: key } as const) : refused), networkFees };
  }

  const adapter = {
    async send({ key }: Request): Promise<SendAnswer> {
      const isNew = !find(key) || flaw === 'pays again for a repeated key';
      if (flaw === 'checks for a repeat and then pays, in two steps') await Promise.resolve();
      if (isNew) books.push({ key, state: 'held' });
      if (!isNew || scenarios.get(key) !== 'reply_lost') return answer(key);
      if (flaw === 'takes a lost reply for a refusal') return refused;
      throw new Error('reply lost');
    },
    async status({ key }: Request): Promise<StatusAnswer> {
      if (find(key)) return answer(key);
      return flaw === 'takes an unknown key for a failure' ? refused : { kind: 'not_found' };
    },
    async recall({ key }: Request): Promise<StatusAnswer> {
      const entry = find(key);
      if (!entry) return flaw === 'claims to block a key and does not' ? refused : { kind: 'not_found' };
      if (entry.state === 'paid' && flaw === 'claims to recall what was paid') return refused;
      if (entry.state === 'held' && flaw === 'takes asking for a recall for getting one') return refused;
      if (entry.state === 'held') entry.state = 'failed';
      return answer(key);
    },
    async recover({ key }: Request) {
      if (!repaid.includes(key) || flaw === 'is repaid each time it asks') repaid.push(key);
      return { kind: 'recovered' } as const;
    },
  };

  return {
    adapter: () => adapter,
    arrange(scenario: PaymentScenario) {
      const request = newRequest();
      scenarios.set(request.key, scenario);
      return request;
    },
    advance() {
      for (const entry of books) {
        if (entry.state === 'held') entry.state = scenarios.get(entry.key) === 'refused' ? 'failed' : 'paid';
      }
    },
    timesPaid: ({ key }: Request) =>
      books.filter((entry) => entry.key === key && entry.state === 'paid').length,
    feesCharged: () => [FEE],
    timesRepaid: () => repaid.length,
    grantsRecalls: true,
  };
}

async function failures<Harness>(checks: readonly ConformanceCheck<Harness>[], harness: () => Harness) {
  const failed: string[] = [];
  for (const { name, run } of checks) {
    await run(harness()).catch((error: Error) => failed.push(`${error.name}: ${name}`));
  }
  return failed;
}

const failing = (name: string) => expect.stringMatching(new RegExp(`^AssertionError: .*${name}`));

test('a sound adapter passes as a rail and as a settlement partner', async () => {
  expect(await failures(railChecks, () => partner(samplePayment))).toEqual([]);
  expect(await failures(settlementChecks, () => partner(sampleSettlement))).toEqual([]);
});

test.each(Object.entries(PAYMENT_FLAWS))('a rail fails if it %s', async (flaw, check) => {
  expect(await failures(railChecks, () => partner(samplePayment, flaw as Flaw))).toContainEqual(
    failing(check),
  );
});

test.each(Object.entries({ ...PAYMENT_FLAWS, ...SETTLEMENT_FLAWS }))(
  'a settlement partner fails if it %s',
  async (flaw, check) => {
    const failed = await failures(settlementChecks, () => partner(sampleSettlement, flaw as Flaw));
    expect(failed).toContainEqual(failing(check));
  },
);

test('a screening adapter fails if it approves whatever it cannot screen', async () => {
  const failed = await failures(screeningChecks, () => {
    let played: ScreeningScenario;
    return {
      arrange: (scenario: ScreeningScenario) => ((played = scenario), samplePayment()),
      adapter: () => ({
        screen: async () => ({ kind: played === 'rejected' ? played : ('approved' as const) }),
      }),
    };
  });
  expect(failed).toEqual([failing('verdict review'), failing('reply is lost'), failing('outage')]);
});
