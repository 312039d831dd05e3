import { Webhook } from 'standardwebhooks';
import * as z from 'zod/mini';
import { formatMoney } from '../../money/amount';
import { isoTime } from '../../time/dates';
import { connectionsOf } from '../connections';
import { fetchJson } from '../http';
import type { AdapterContext, PaymentRequest, Screening } from '../ports';
import { type HttpScreeningOptions, SIGNING_SECRET } from './definition';

const VERDICTS = { approve: 'approved', reject: 'rejected', review: 'review' } as const;

const Reply = z.object({ transferId: z.string(), decision: z.enum(['approve', 'reject', 'review']) });

export function createAdapter(
  options: HttpScreeningOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Screening {
  const readSecret = connections.secret(SIGNING_SECRET);
  return {
    async screen(request) {
      const body = bodyOf(request);
      const signer = new Webhook((await readSecret()).trim());
      const now = context.clock.now();
      const init = {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'webhook-id': request.key,
          'webhook-timestamp': String(Math.floor(now / 1000)),
          'webhook-signature': signer.sign(request.key, new Date(now), body),
        },
        body,
        signal: AbortSignal.timeout(options.timeoutSeconds * 1000),
      };
      const { status, json } = await fetchJson(context.name, options.url, init, connections.fetch);
      if (status !== 200) throw new Error(`${context.name} answered HTTP ${status}, which is no verdict.`);
      const reply = Reply.safeParse(json).data;
      // The id keeps a cached or misrouted approval from passing for this transfer's.
      if (reply?.transferId !== request.transferId) {
        throw new Error(`${context.name} must answer with this transferId and approve, reject or review.`);
      }
      return { kind: VERDICTS[reply.decision] };
    },
  };
}

function bodyOf(request: PaymentRequest): string {
  const { transferId, sender, beneficiary, reference, purpose, sourceOfFunds } = request;
  return JSON.stringify({
    transferId,
    acceptedAt: isoTime(request.acceptedAt),
    sender,
    beneficiary,
    send: formatMoney(request.send),
    receive: formatMoney(request.receive),
    reference,
    purpose,
    sourceOfFunds,
  });
}
