import { getLimits } from '../accounts/account-limits';
import type { Account } from '../accounts/accounts';
import { LIMIT_EXCEEDED } from '../accounts/limits';
import { describeMoney, type MoneyJson, parseBalance } from '../money/amount';
import { Refusal } from '../store/request';
import type { Service } from '../transfer/service';

/** What an account's limits let it send. Reserve enforces them: a batch looks ahead, so that no row is spent on them. */
export interface Allowance {
  readonly perTransfer?: MoneyJson;
  /** The lesser of what is left today and this month. */
  readonly remaining?: MoneyJson;
}

export function minorOf({ amount, currency }: MoneyJson): bigint {
  return parseBalance(amount, currency);
}

export async function allowanceOf(service: Service, account: Account): Promise<Allowance> {
  const { limits } = service.config.policy;
  if (limits === 'uncounted') return {};
  const { perTransfer, perDay, perMonth } = await getLimits(service, limits, account);
  const [remaining] = [perDay.remaining, perMonth.remaining]
    .flatMap((left) => left ?? [])
    .sort((a, b) => Number(minorOf(a) - minorOf(b)));
  // A row above the day's or the month's whole limit would wait for ever.
  const [lowest] = [perTransfer.limit, perDay.limit, perMonth.limit]
    .flatMap((limit) => limit ?? [])
    .sort((a, b) => Number(minorOf(a) - minorOf(b)));
  return { perTransfer: lowest, remaining };
}

export function assertWithinTransferLimit({ perTransfer }: Allowance, send: MoneyJson): void {
  if (!perTransfer || minorOf(send) <= minorOf(perTransfer)) return;
  const detail = `It costs ${describeMoney(send)}, and the account's limits allow no transfer above ${describeMoney(perTransfer)}.`;
  throw new Refusal('impossible', LIMIT_EXCEEDED, detail);
}
