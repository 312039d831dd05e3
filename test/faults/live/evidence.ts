import type { PartnerCall, RestingRun } from 'counterpost/testing';
import { formatMoney } from '../../../lambdas/money/amount';
import type { TransferTerms } from '../../../lambdas/transfer/terms';
import { type Evidence, readLedgerEvidence } from '../evidence';
import { feeOf, tokensOf } from './chain-model';
import { LIVE_CONFIG } from './models';
import type { HttpReply } from './pawapay-model';
import type { LiveWorld } from './world';

// Puts the models' books, and what they told the adapters, in the form that the five promises are checked in.
// Nothing here takes an adapter's word.

export async function readLiveEvidence(run: RestingRun<TransferTerms, LiveWorld>): Promise<Evidence> {
  const { world, saga, partnerCalls } = run;
  return {
    ...world.facts,
    ...(await readLedgerEvidence(run)),
    rail: { payouts: byIndex(payoutsOf(world, saga.terms)) } as Evidence['rail'],
    chain: { settlements: byIndex(settlementsOf(world, saga.terms)) } as Evidence['chain'],
    railLagSeconds: LIVE_CONFIG.partners[saga.terms.rail]!.timing.lagSeconds,
    partnerCalls: partnerCalls.flatMap((call) => asRailCall(world, call)),
  };
}

const byIndex = <T>(items: T[]) => Object.fromEntries(items.entries());

export function payoutsOf({ pawapay, bank }: LiveWorld, { receive: { currency } }: TransferTerms) {
  return [
    ...pawapay.standIn.payments.map((payment) => ({
      state: pawapay.reachedWallet(payment) ? 'paid' : payment.status === 'FAILED' ? 'rejected' : 'pending',
      amount: { amount: `${payment.request.amount}.00`, currency },
    })),
    ...bank.payments.map(({ state, amount }) => ({
      state: state === 'held' ? 'pending' : state,
      amount: { amount, currency },
    })),
  ];
}

function settlementsOf({ chain, facts }: LiveWorld, { exchange }: TransferTerms) {
  chain.catchUp();
  const amountOf = (value?: bigint) =>
    value === undefined
      ? { amount: exchange?.settled }
      : formatMoney({ amountMinor: value, currency: 'USDC' });
  const mined = chain.mined.slice(facts.firstNonce).map((each) => ({
    state: tokensOf(each) === 0n ? 'reverted' : facts.repaid ? 'recovered' : 'sent',
    amount: amountOf(each.transfer?.value),
    gas: formatMoney({ amountMinor: feeOf(each), currency: 'ETH' }),
  }));
  const pooled = [...chain.pool.values()].filter(
    ({ nonce, transfer }) => transfer && nonce >= facts.firstNonce,
  );
  return [
    ...mined,
    ...pooled.map(({ transfer }) => ({ state: 'unconfirmed', amount: amountOf(transfer!.value) })),
  ];
}

function asRailCall({ bank }: LiveWorld, call: PartnerCall): PartnerCall[] {
  const as = (method: string, meaning: (answer: never) => object): PartnerCall[] => [
    {
      ...call,
      partner: 'rail',
      method,
      heard: call.heard && { ...call.heard, answer: meaning(call.heard.answer as never) },
    },
  ];
  const [pending, refused] = [{ kind: 'pending' }, { kind: 'refused', boundToKey: true }];
  switch (`${call.partner}.${call.method}`) {
    case 'pawapay.initiate':
      return as('send', ({ body }: HttpReply) =>
        (body as { status: string }).status === 'REJECTED' ? { kind: 'refused' } : pending,
      );
    case 'pawapay.lookUp':
      return as('status', ({ body }: HttpReply) => {
        const { data } = body as { data?: { failureReason?: { failureCode: string } } };
        if (!data) return { kind: 'not_found' };
        return data.failureReason && data.failureReason.failureCode !== 'UNKNOWN_ERROR' ? refused : pending;
      });
    case 's3.CompleteMultipartUpload':
      return as('send', () => pending);
    case 's3.ListParts':
      return as('status', () => ({ kind: 'not_found' }));
    case 's3.GetObject':
      return as('status', ({ Body }: { Body: Buffer[] }) =>
        bank.refusals.has(Body.join('')) ? refused : pending,
      );
    default:
      return [];
  }
}

/** The promises let a write-off run ahead of the chain. With the settlement watch, it must not stay so. */
export function* floatsDifferFromWallet({ ending, journals }: Evidence, { chain, facts }: LiveWorld) {
  if (!ending) return;
  const ours = chain.mined.slice(facts.firstNonce);
  const spent = { ETH: ours.map(feeOf), USDC: facts.repaid ? [] : ours.map(tokensOf) };
  for (const [currency, amounts] of Object.entries(spent)) {
    const real = amounts.reduce((total, amount) => total + amount, 0n);
    const booked = journals
      .flatMap(({ entries }) => entries)
      .filter(({ account }) => account === `asset.float.chain.${currency}`)
      .reduce(
        (total, { amount, direction }) =>
          total + BigInt(amount.replace('.', '')) * (direction === 'credit' ? 1n : -1n),
        0n,
      );
    if (booked !== real) yield `True: ${real} ${currency} left the wallet, and ${booked} left its float.`;
  }
}
