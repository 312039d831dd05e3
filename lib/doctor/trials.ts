import { type CountryCode, getExampleNumber } from 'libphonenumber-js/max';
import examplePhones from 'libphonenumber-js/examples.mobile.json';
import { randomUUID } from 'node:crypto';
import type { StackFacts } from '../../lambdas/doctor/definition';
import { formatAmount, parseAmount } from '../../lambdas/money/amount';
import { minorUnitsPerMajor } from '../../lambdas/money/currency';
import type { Beneficiary, Holder } from '../../lambdas/partners/parties';
import {
  type Corridor,
  type Counterpost,
  hasEnded,
  type NewTransfer,
  type Scenario,
  type Transfer,
} from '../client';
import { isRefusalOfOne } from '../client/errors';

export interface Callers {
  readonly client: Counterpost;
  readonly operator: Counterpost;
}

/** A small transfer that a corridor would take. */
export interface Route {
  readonly corridorId: string;
  readonly settles: boolean;
  readonly beneficiary: Beneficiary;
  readonly send: Transfer['send'];
  readonly receiveCurrency: string;
}

const NAME = 'Counterpost Doctor';
// Has every field that a corridor may require.
const HOLDER: Holder = {
  name: NAME,
  firstName: 'Counterpost',
  lastName: 'Doctor',
  dateOfBirth: '1990-01-01',
  nationality: 'DEU',
  phone: '+4915123456789',
  address: { addressLine: 'Teststrasse 1', postalCode: '10969', city: 'Berlin', country: 'DEU' },
  identification: { type: 'PASSPORT', number: 'DOCTOR' },
};
const NOTE = 'A trial by counterpost doctor';
// Older than this, a trial belongs to no run that is still going.
const ABANDONED_MS = 10 * 60_000;

/** The first of these corridors that gives a quote, or why each does not. */
export async function findRoute(
  { client }: Callers,
  offered: StackFacts['trialCorridors'],
): Promise<Route | string[]> {
  const reasons: string[] = [];
  for await (const corridor of client.corridors.list()) {
    const { id: corridorId, from, to } = corridor;
    const settles = offered.find(({ id }) => id === corridorId)?.settles;
    if (settles === undefined) continue;
    if (corridor.paused) {
      reasons.push(`${corridorId} is paused.`);
      continue;
    }
    const beneficiary = beneficiaryFor(corridor);
    try {
      const { send } = await client.quotes.create({
        receive: smallAmount(corridor),
        sendCurrency: from,
        corridorId,
        beneficiary,
      });
      return { corridorId, settles, beneficiary, send, receiveCurrency: to };
    } catch (error) {
      if (!isRefusalOfOne(error)) throw error;
      reasons.push(`${corridorId}: ${error.message}`);
    }
  }
  return reasons;
}

function beneficiaryFor({ beneficiary: rule, beneficiaryType: { fields } }: Corridor): Beneficiary {
  const examples = Object.entries(fields).map(([name, { example }]) => [name, example] as const);
  const wallet = 'country' in rule && {
    phone: getExampleNumber(rule.country as CountryCode, examplePhones)?.number,
    provider: rule.providers?.[0] ?? 'DOCTOR',
  };
  return { ...Object.fromEntries(examples), ...wallet, type: rule.type, name: NAME };
}

/** A thousandth of the way from the corridor's least to its most, in whole units. */
function smallAmount({ minReceive, maxReceive, to }: Corridor): Transfer['send'] {
  const [min, max, unit] = [
    parseAmount(minReceive.amount, to),
    parseAmount(maxReceive.amount, to),
    minorUnitsPerMajor(to),
  ];
  return { amount: formatAmount(((min + (max - min) / 1000n) / unit + 1n) * unit, to), currency: to };
}

/** Gives `play` a request that a new account can just afford, and afterwards tidies that account away. */
export async function withTrial<Result>(
  callers: Callers,
  { settles, ...route }: Route,
  simulate: Scenario | undefined,
  play: (request: NewTransfer) => Promise<Result>,
): Promise<Result> {
  const { id: accountId } = await callers.client.accounts.create({
    currency: route.send.currency,
    holder: HOLDER,
  });
  let result: Result;
  try {
    await callers.operator.accounts.deposit(accountId, {
      amount: route.send,
      reference: `doctor-${randomUUID()}`,
    });
    result = await play({
      ...route,
      accountId,
      simulate,
      reference: NOTE,
      purpose: 'OTHER',
      sourceOfFunds: 'OTHER',
    });
  } catch (error) {
    // The first error is the one to report. A later run tidies what this cannot.
    await tidy(callers, accountId).catch(() => undefined);
    throw error;
  }
  await tidy(callers, accountId);
  return result;
}

/** Finishes what an interrupted run left, so that its case does not stay open. */
export async function tidyAbandoned(callers: Callers): Promise<void> {
  for await (const { id, status, createdAt } of callers.client.accounts.list()) {
    if (status === 'active' && Date.now() - Date.parse(createdAt) > ABANDONED_MS) await tidy(callers, id);
  }
}

/** Heals the sandbox's partner for one transfer, and retries its case. */
export async function repair({ operator }: Callers, { id, caseId }: Transfer): Promise<Transfer> {
  await operator.sandbox.act(id, { action: 'heal' });
  if (caseId) await operator.cases.act(caseId, { action: 'retry', note: NOTE });
  return operator.transfers.wait(id, { until: hasEnded });
}

async function tidy(callers: Callers, accountId: string): Promise<void> {
  const { client, operator } = callers;
  for await (const transfer of client.transfers.list({ accountId })) {
    if (transfer.status === 'compensation_failed')
      await repair(callers, await operator.transfers.get(transfer.id));
    else if (!hasEnded(transfer)) {
      // Healed, it can end by itself and opens no case.
      await operator.sandbox.act(transfer.id, { action: 'heal' });
      return;
    }
  }
  const { balance } = await client.accounts.get(accountId);
  if (parseAmount(balance.amount, balance.currency) > 0n)
    await operator.accounts.withdraw(accountId, { amount: balance, reference: `doctor-${randomUUID()}` });
  await client.accounts.close(accountId);
}
