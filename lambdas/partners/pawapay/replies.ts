import * as z from 'zod/mini';
import type { Money } from '../../money/amount';
import { logger } from '../../telemetry/telemetry';
import type { JsonReply } from '../http';
import type { PartnerRefused, StatusAnswer } from '../ports';
import { amountOf, withoutTrailingZeros } from './requests';

export const FAILURE_CODES = new Map([
  ['RECIPIENT_NOT_FOUND', 'account_not_found'],
  ['INVALID_PHONE_NUMBER', 'account_not_found'],
  ['WALLET_LIMIT_REACHED', 'beneficiary_limit'],
  ['INVALID_AMOUNT', 'invalid_amount'],
  ['AMOUNT_OUT_OF_BOUNDS', 'invalid_amount'],
  ['PROVIDER_TEMPORARILY_UNAVAILABLE', 'rail_unavailable'],
  ['PAWAPAY_WALLET_OUT_OF_FUNDS', 'rail_unavailable'],
  ['MANUALLY_CANCELLED', 'recalled'],
]);

// Only the code is read: a failureMessage can quote the phone number.
const failureReason = z.nullish(z.object({ failureCode: z.string().check(z.regex(/^[A-Z_]{1,64}$/)) }));

const Initiation = z.object({ status: z.optional(z.string()), failureReason });

const Payment = z.object({
  status: z.enum(['ACCEPTED', 'ENQUEUED', 'PROCESSING', 'IN_RECONCILIATION', 'COMPLETED', 'FAILED']),
  amount: z.string(),
  currency: z.string(),
  failureReason,
});
export type Payment = z.infer<typeof Payment>;

const Lookup = z.discriminatedUnion('status', [
  z.object({ status: z.literal('FOUND'), data: Payment }),
  z.object({ status: z.literal('NOT_FOUND'), data: z.optional(z.null()) }),
]);

export function unknownOutcome({ status, json }: JsonReply): Error {
  const code = Initiation.safeParse(json).data?.failureReason?.failureCode ?? 'no failure code';
  return new Error(`pawaPay gave no usable answer: HTTP ${status}, ${code}.`);
}

function refusal(paymentId: string, failureCode: string, boundToKey: boolean): PartnerRefused {
  logger.info('pawaPay did not pay', { paymentId, failureCode });
  return { kind: 'refused', code: FAILURE_CODES.get(failureCode) ?? 'rail_refused', boundToKey };
}

export function readInitiation(
  reply: JsonReply,
  paymentId: string,
): 'accepted' | 'duplicate' | PartnerRefused {
  const { status, failureReason } = Initiation.safeParse(reply.json).data ?? {};
  if (reply.status === 200 && status === 'ACCEPTED') return 'accepted';
  if (reply.status === 200 && status === 'DUPLICATE_IGNORED') return 'duplicate';
  // A bad token (401, 403) is no refusal: the transfer goes on once it is mended.
  const rejected = reply.status === 400 || (reply.status === 200 && status === 'REJECTED');
  const code = failureReason?.failureCode;
  if (!rejected || !code || code === 'UNKNOWN_ERROR') throw unknownOutcome(reply);
  // A rejection does not use the id up, and says nothing of another send under it.
  return refusal(paymentId, code, false);
}

/** Only pawaPay's own NOT_FOUND counts, never the 404 of a proxy or a wrong URL. */
export function readLookup(reply: JsonReply): Payment | undefined {
  const lookup = Lookup.safeParse(reply.json).data;
  if (reply.status !== 200 || !lookup) throw unknownOutcome(reply);
  return lookup.data ?? undefined;
}

export function answerOf(payment: Payment | undefined, ref: string, receive: Money): StatusAnswer {
  if (!payment) return { kind: 'not_found' };
  if (payment.status === 'FAILED') {
    const code = payment.failureReason?.failureCode ?? 'UNSPECIFIED_FAILURE';
    // pawaPay does not know how it ended, and a FAILED status never changes.
    if (code === 'UNKNOWN_ERROR') return { kind: 'pending', ref, unclear: 'unknown_to_rail' };
    return { ...refusal(ref, code, true), ref };
  }
  if (payment.status !== 'COMPLETED') return { kind: 'pending', ref };
  if (payment.currency !== receive.currency || withoutTrailingZeros(payment.amount) !== amountOf(receive)) {
    return { kind: 'pending', ref, unclear: 'paid_another_amount' };
  }
  return { kind: 'done', ref };
}
