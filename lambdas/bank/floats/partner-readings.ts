import { currencyOf } from '../../ledger/chart';
import type { BalanceReading, PartnerFee } from '../../partners/balance-port';
import { floatAccountOf } from '../../pricing/float-account';
import type { TransferDeps } from '../../transfer/deps';

export interface PartnerReading extends BalanceReading {
  readonly partner: string;
  readonly port: 'rail' | 'settlement';
  readonly since: number;
  readonly fees: readonly PartnerFee[];
}

// A partner's clock may run ahead of ours.
const MAX_AHEAD_MS = 300_000;

/** Asks a partner what it holds of a float, and refuses an answer that could not be reconciled. */
export async function readPartner(
  deps: TransferDeps,
  partner: string,
  account: string,
  { at, since }: { at: number; since: number },
): Promise<PartnerReading> {
  const port = deps.config.partners[partner]?.port === 'rail' ? 'rail' : 'settlement';
  const currency = currencyOf(account);
  const adapter = deps.adapters.get(port, partner);
  if (!adapter.balance)
    throw new Error(`The props of ${partner} say balance, but its adapter has no such method.`);
  const providers = port === 'rail' ? providersOf(deps, partner, account) : undefined;
  const reading = await adapter.balance({ currency, at, since, providers });
  const { asOf, accounts, fees = [], movements } = reading;
  const amounts = [
    ...accounts.map(({ balance }) => balance),
    ...[...fees, ...(movements ?? [])].map(({ amount }) => amount),
  ];
  if (accounts.length === 0) throw new Error(`${partner} reports no account in ${currency}.`);
  if (amounts.some((money) => money.currency !== currency || typeof money.amountMinor !== 'bigint'))
    throw new Error(
      `${partner} was asked for ${currency}, and answered with something other than Money in it.`,
    );
  if (!(asOf > 0 && asOf <= deps.sagas.now() + MAX_AHEAD_MS))
    throw new Error(`The asOf of ${partner} must be a time in milliseconds that has passed.`);
  return {
    partner,
    port,
    since,
    asOf: Math.min(asOf, deps.sagas.now()),
    accounts,
    fees: fees.filter((fee) => fee.at >= since && fee.at <= asOf && fee.amount.amountMinor !== 0n),
    movements: movements?.filter((each) => each.at <= asOf && each.amount.amountMinor !== 0n),
    taken: reading.taken?.bind(reading),
  };
}

function providersOf({ config }: TransferDeps, rail: string, account: string): string[] | undefined {
  const lists = config.corridors
    .filter((corridor) => corridor.rail === rail && floatAccountOf(corridor) === account)
    .map(({ beneficiary }) =>
      'providers' in beneficiary ? (beneficiary.providers as string[] | undefined) : undefined,
    );
  return lists.length === 0 || lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}
