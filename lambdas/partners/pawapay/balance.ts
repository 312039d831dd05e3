import pLimit from 'p-limit';
import * as z from 'zod/mini';
import { DAY_MS } from '../../time/dates';
import type {
  BalanceReading,
  BalanceRequest,
  PartnerFee,
  PartnerMovement,
  ReportsBalance,
} from '../balance-port';
import { connectionsOf } from '../connections';
import { CALLBACK_URL } from '../definition';
import type { AdapterContext } from '../ports';
import { connector, type Sent } from './api';
import type { PawapayOptions } from './definition';
import { unknownOutcome } from './replies';
import { paymentIdOf } from './requests';
import {
  MAX_STATEMENT_MS,
  signedAmount,
  type StatementSource,
  type Wallet,
  type WalletLine,
  walletLines,
} from './statement';

// pawaPay says that a statement may be 20 minutes behind.
const STATEMENT_LAG_MS = 30 * 60_000;
const READS_AT_ONCE = 32;

const Balances = z.object({
  balances: z.array(
    z.object({
      country: z.string(),
      currency: z.string(),
      balance: z.string(),
      provider: z.nullish(z.string()),
    }),
  ),
});

const isFee = ({ type }: WalletLine): boolean => /(^|[^a-z])fees?([^a-z]|$)/i.test(type);
const isMovement = (line: WalletLine): boolean => !isFee(line) && !/payout|remittance/i.test(line.type);
const nameOf = ({ provider, country, currency }: Wallet): string =>
  `pawaPay's ${provider ?? country} wallet in ${currency}`;
const startOfDay = (time: number): number => time - (time % DAY_MS);

/** The wallets' balances and fees, from their statements. */
export function createAdapter(
  options: PawapayOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Required<ReportsBalance> {
  const { clock, records, resources } = context;
  const connect = connector(options, context, connections);
  const source: StatementSource = {
    connect,
    clock,
    fetch: connections.fetch,
    baseUrl: options.baseUrl,
    callbackUrl: resources[CALLBACK_URL],
  };

  async function walletsFor({
    currency,
    providers,
  }: BalanceRequest): Promise<{ wallet: Wallet; balance: string }[]> {
    const reply = await (await connect())('GET', 'wallet-balances');
    const balances = Balances.safeParse(reply.json).data?.balances;
    if (!balances) throw unknownOutcome(reply);
    // A provider's code ends with its country's.
    const serves = ({ country, provider }: Wallet): boolean =>
      providers?.some((each) => (provider ? each === provider : each.endsWith(`_${country}`))) ?? true;
    return balances
      .map(({ balance, provider, ...wallet }) => ({
        balance,
        wallet: { ...wallet, provider: provider || undefined },
      }))
      .filter(({ wallet }) => wallet.currency === currency && serves(wallet));
  }

  async function feesOf(wallet: Wallet, lines: readonly WalletLine[]): Promise<PartnerFee[]> {
    const limit = pLimit(READS_AT_ONCE);
    return Promise.all(
      named(wallet, lines.filter(isFee)).map(async ({ id, at, paymentId, amountMinor }) => {
        const sent = paymentId ? await limit(() => records.get<Sent>(paymentId)) : undefined;
        return {
          id,
          at,
          amount: { amountMinor: -amountMinor, currency: wallet.currency },
          transferId: sent?.transferId,
        };
      }),
    );
  }

  async function balance(request: BalanceRequest): Promise<BalanceReading> {
    const { currency } = request;
    const wallets = await walletsFor(request);
    const now = clock.now() - (clock.now() % 1000);
    const asOf = Math.min(request.at, now - STATEMENT_LAG_MS);
    let start = startOfDay(Math.min(request.since, asOf));
    const paidOut = new Map<string, bigint>();
    const notePayments = (lines: readonly WalletLine[]): void => {
      for (const { paymentId, amountMinor } of lines.filter((line) => !isFee(line) && !isMovement(line)))
        paidOut.set(paymentId, (paidOut.get(paymentId) ?? 0n) - amountMinor);
    };

    const accounts = [];
    const fees: PartnerFee[][] = [];
    const movements: PartnerMovement[] = [];
    for (const { wallet, balance: present } of wallets) {
      const lines = await walletLines(source, wallet, start, now);
      const past = lines.filter(({ at }) => at <= asOf);
      notePayments(past);
      fees.push(await feesOf(wallet, past));
      for (const { id, at, amountMinor } of named(wallet, past.filter(isMovement)))
        movements.push({ id, at, amount: { amountMinor, currency } });
      // The present balance is the last resort, since it may hold what the statement does not yet.
      const amountMinor =
        closingOf(past) ??
        openingOf(lines) ??
        closingOf(await walletLines(source, wallet, start - MAX_STATEMENT_MS, start)) ??
        signedAmount(present, currency);
      accounts.push({ name: nameOf(wallet), balance: { amountMinor, currency } });
    }

    const oneAtATime = pLimit(1);
    const reachBack = async (time: number): Promise<void> => {
      if (time >= start) return;
      for (const { wallet } of wallets)
        notePayments(await walletLines(source, wallet, startOfDay(time), start));
      start = startOfDay(time);
    };
    return {
      asOf,
      accounts,
      fees: fees.flat(),
      movements,
      async taken({ key, acceptedAt }) {
        await oneAtATime(reachBack, acceptedAt);
        return { amountMinor: paidOut.get(paymentIdOf(key)) ?? 0n, currency };
      },
    };
  }

  return { balance };
}

/** A line has no id of its own, so equal ones are counted. */
function named(wallet: Wallet, lines: readonly WalletLine[]): (WalletLine & { id: string })[] {
  const copies = new Map<string, number>();
  return lines.map((line) => {
    const name = [
      wallet.country,
      wallet.provider,
      wallet.currency,
      line.at,
      line.paymentId,
      line.amountMinor,
    ].join(' ');
    copies.set(name, (copies.get(name) ?? 0) + 1);
    return { ...line, id: `pawapay ${name} ${copies.get(name)}` };
  });
}

function closingOf(lines: readonly WalletLine[]): bigint | undefined {
  return endOfChain(
    lines.map(({ at, amountMinor, balanceMinor }) => ({
      at,
      from: balanceMinor - amountMinor,
      to: balanceMinor,
    })),
  );
}

function openingOf(lines: readonly WalletLine[]): bigint | undefined {
  const backwards = lines.map(({ at, amountMinor, balanceMinor }) => ({
    at,
    from: balanceMinor,
    to: balanceMinor - amountMinor,
  }));
  return endOfChain(backwards.reverse());
}

/** The lines of one second come in no known order, so the last is the one whose closing balance is no other's opening balance. */
function endOfChain(steps: readonly { at: number; from: bigint; to: bigint }[]): bigint | undefined {
  for (let end = steps.length; end > 0;) {
    const { at } = steps[end - 1] ?? {};
    const together = [];
    while (end > 0 && steps[end - 1]?.at === at) together.push(...steps.slice(--end, end + 1));
    const surplus = new Map<bigint, number>();
    for (const { from, to } of together) {
      surplus.set(from, (surplus.get(from) ?? 0) - 1);
      surplus.set(to, (surplus.get(to) ?? 0) + 1);
    }
    // If they cancel out, the balance is that of the second before.
    const last = together.find(({ to }) => (surplus.get(to) ?? 0) > 0);
    if (last) return last.to;
  }
  return undefined;
}
