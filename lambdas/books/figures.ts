import type { FloatProof } from '../bank/floats/standing';
import { reconciledFloats } from '../bank/definition';
import { TrialBalance } from '../ledger/trial-balance';
import { describeMoney } from '../money/amount';
import { periodOfMonth } from '../time/dates';
import type { Service } from '../transfer/service';
import type { Figures } from './closes';
import { floatTest } from './reports/funds';
import { netsOfLines } from './reports/nets';
import { safeguardingOf } from './reports/safeguarding';

export async function figuresOf(
  service: Service,
  month: string,
  proofs: readonly FloatProof[] = [],
): Promise<Figures> {
  const lastDay = periodOfMonth(month).to;
  const trialBalance = await new TrialBalance(service.store, service.state).asOf(lastDay);
  const safeguarding = safeguardingOf(service, netsOfLines(trialBalance), lastDay);
  return {
    trialBalance,
    safeguarding,
    reconciliations: proofs.flatMap(({ reconciliation }) => reconciliation ?? []),
  };
}

/** What whoever closes the month should know, though it stops nothing. */
export function remarksOn(service: Service, { trialBalance, safeguarding }: Figures): string[] {
  const isFloat = floatTest(service.config);
  const unproved = trialBalance
    .map(({ account }) => account)
    .filter((account) => isFloat(account) && !reconciledFloats(service).includes(account));
  return [
    ...(unproved.length > 0 ? [`No outside balance proves ${unproved.join(', ')}.`] : []),
    ...safeguarding.currencies
      .filter(({ isShort }) => isShort)
      .map(
        ({ owed, held }) =>
          `Customers are owed ${describeMoney(owed.total)}, and the floats hold ${describeMoney(held.total)}.`,
      ),
  ];
}
