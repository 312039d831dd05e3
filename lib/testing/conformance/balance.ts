import assert from 'node:assert/strict';
import type { BalanceReading } from '../../../lambdas/partners/balance-port';
import type { PartnerRequest } from '../../../lambdas/partners/request';
import type { BalanceHarness, ConformanceCheck, PaymentScenario } from './harness';
import { outcomeOf } from './payment';

type Harness = BalanceHarness<PartnerRequest>;

const totalOf = ({ accounts }: BalanceReading): bigint =>
  accounts.reduce((sum, { balance }) => sum + balance.amountMinor, 0n);

const feesOf = ({ fees = [] }: BalanceReading): bigint =>
  fees.reduce((sum, { amount }) => sum + amount.amountMinor, 0n);

async function read(harness: Harness, since: number, at?: number): Promise<BalanceReading> {
  const { currency } = await harness.held();
  const adapter = harness.adapter();
  assert.ok(adapter.balance, 'The adapter has no method balance.');
  const reading = await adapter.balance({ currency, since, at: at ?? harness.now() });
  assert.ok(reading.asOf <= harness.now(), 'asOf is in the future.');
  for (const money of [
    ...reading.accounts.map(({ balance }) => balance),
    ...(reading.fees ?? []).map(({ amount }) => amount),
  ])
    assert.equal(money.currency, currency, `It was asked for ${currency}.`);
  return reading;
}

async function paid(harness: Harness, scenario: PaymentScenario): Promise<PartnerRequest> {
  const request = await harness.arrange(scenario);
  await harness.adapter().send(request);
  await outcomeOf(harness, request, (adapter) => adapter.status(request));
  await harness.catchUp();
  return request;
}

function accountsFor(what: string, scenario: PaymentScenario): ConformanceCheck<Harness> {
  return {
    name: `reports the partner's own balance after ${what}, and what that took and cost`,
    async run(harness) {
      await harness.catchUp();
      const since = harness.now();
      const before = await read(harness, since);
      const request = await paid(harness, scenario);
      const after = await read(harness, since);
      assert.equal(
        totalOf(after),
        (await harness.held()).amountMinor,
        "The balance is not the partner's own.",
      );
      if (!after.taken) return;
      const explained = (await after.taken(request)).amountMinor + feesOf(after) - feesOf(before);
      assert.equal(
        explained,
        totalOf(before) - totalOf(after),
        'taken and fees do not make the fall in the balance.',
      );
    },
  };
}

/** For an adapter that has `balance`, beside its port's own checks. */
export const balanceChecks: readonly ConformanceCheck<Harness>[] = [
  accountsFor('a payment', 'accepted'),
  accountsFor('a refused payment', 'refused'),
  {
    name: 'gives the balance of the time that it says, with nothing taken for a later payment',
    async run(harness) {
      await harness.catchUp();
      const [at, then] = [harness.now(), await harness.held()];
      await harness.catchUp();
      const request = await paid(harness, 'accepted');
      const reading = await read(harness, at, at);
      const isThen = reading.asOf <= at;
      assert.equal(
        totalOf(reading),
        (isThen ? then : await harness.held()).amountMinor,
        'The balance is not that of asOf.',
      );
      if (isThen && reading.taken)
        assert.equal((await reading.taken(request)).amountMinor, 0n, 'It was not taken by asOf.');
    },
  },
  {
    name: 'lists each fee under an id of its own, the same in every reading',
    async run(harness) {
      const since = harness.now();
      const idsOf = async (): Promise<string[]> =>
        ((await read(harness, since)).fees ?? []).map(({ id }) => id);
      await paid(harness, 'accepted');
      const first = await idsOf();
      await paid(harness, 'accepted');
      const second = await idsOf();
      assert.equal(
        new Set(second).size,
        second.length,
        'Two fees share an id, so one would never be booked.',
      );
      assert.ok(
        first.every((id) => second.includes(id)),
        "A fee's id changed, so it would be booked twice.",
      );
    },
  },
];
