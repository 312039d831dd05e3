import { parseAmount } from '../../../lambdas/money/amount';
import { type Account, ApiError, type Corridor, type Counterpost } from '../../client';
import type { RowProblem } from './cells';
import type { Payment } from './rows';

/** What the API would refuse these rows for, found without sending any. */
export async function corridorProblems(
  client: Counterpost,
  account: Account,
  corridors: readonly Corridor[],
  payments: readonly Payment[],
): Promise<RowProblem[]> {
  const problems: RowProblem[][] = [];
  for (const corridor of corridors) {
    const own = payments.filter(({ receiveCurrency }) => receiveCurrency === corridor.to);
    problems.push(missingDetails(account, corridor, own), await outsideLimits(client, corridor, own));
  }
  return problems.flat();
}

function missingDetails(
  { holder }: Account,
  { id, requires }: Corridor,
  payments: readonly Payment[],
): RowProblem[] {
  return payments.flatMap(({ line, beneficiary, purpose, sourceOfFunds }) => {
    const given = new Set([
      ...Object.keys(holder).map((field) => `holder.${field}`),
      ...Object.keys(beneficiary).map((field) => `beneficiary.${field}`),
      purpose && 'purpose',
      sourceOfFunds && 'sourceOfFunds',
    ]);
    const missing = requires.filter((field) => !given.has(field));
    const remedy =
      "A holder's details belong to the account; provider, purpose and source_of_funds are columns.";
    return missing.length > 0 ? [{ line, message: `${id} needs ${missing.join(', ')}. ${remedy}` }] : [];
  });
}

/** Limits are in the currency received, so it takes quotes: from each end inwards, until one is within them. */
async function outsideLimits(
  client: Counterpost,
  { from, to }: Corridor,
  payments: readonly Payment[],
): Promise<RowProblem[]> {
  const rising = [...new Set(payments.map(({ amount }) => amount))].sort((a, b) =>
    parseAmount(a, from) < parseAmount(b, from) ? -1 : 1,
  );
  const refusals = new Map<string, string>();
  for (const amounts of [rising, rising.toReversed()]) {
    for (const amount of amounts) {
      if (refusals.has(amount)) break;
      try {
        await client.quotes.create({ send: { amount, currency: from }, receiveCurrency: to });
        break;
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 422)) throw error;
        refusals.set(amount, error.message);
      }
    }
  }
  return payments.flatMap(({ line, amount }) => {
    const message = refusals.get(amount);
    return message ? [{ line, message }] : [];
  });
}
