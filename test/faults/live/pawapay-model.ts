import { PawapayStandIn, type Payment, rejected } from '../../partners/pawapay/stand-in';
import type { Received, Reply } from '../../partners/support/server';
import type { Host } from './host';

export interface PawapaySettings {
  /** From acceptance to the final status and its callback. */
  seconds: number;
  /** Each payment ends as FAILED with this. */
  failureCode?: string;
  /** A payment that fails with UNKNOWN_ERROR has reached the wallet all the same. */
  paysAnyway?: boolean;
  /** How many of the next requests are rejected, with no note kept of their ids. */
  sendsToReject: number;
  /** How often each callback is posted. */
  callbacks: number;
}

export type HttpReply = Exclude<Reply, string>;

const CALLBACK_URL = 'https://api.example/live/v1/callbacks/pawapay';
const CANCEL_SECONDS = 5;

/** The stand-in of the adapter's own tests, with a clock in place of its HTTP server. */
export class PawapayModel {
  readonly standIn = new PawapayStandIn();
  readonly settings: PawapaySettings = { seconds: 30, sendsToReject: 0, callbacks: 1 };

  constructor(private readonly host: Host) {}

  /** Its endpoints, by what they do. */
  readonly api = {
    initiate: (request: Received) => this.initiate(request),
    lookUp: (request: Received) => this.answer(request),
    publicKeys: (request: Received) => this.answer(request),
    cancel: (request: Received) => {
      const reply = this.answer(request);
      const payment = this.standIn.payments.find(
        ({ id, cancelling }) => cancelling && request.path.endsWith(id),
      );
      if (payment) this.host.later(CANCEL_SECONDS, () => this.finish(payment));
      return reply;
    },
  };

  reachedWallet({ status, failureCode }: Payment) {
    return status === 'COMPLETED' || (failureCode === 'UNKNOWN_ERROR' && this.settings.paysAnyway === true);
  }

  private initiate(request: Received): HttpReply {
    if (this.settings.sendsToReject-- > 0) return rejected('PROVIDER_TEMPORARILY_UNAVAILABLE');
    const { payments } = this.standIn;
    const known = payments.length;
    const reply = this.answer(request);
    for (const payment of payments.slice(known))
      this.host.later(this.settings.seconds, () => this.finish(payment));
    return reply;
  }

  private finish(payment: Payment) {
    if (payment.status !== 'ENQUEUED') return;
    this.standIn.finish(payment.reference!, this.settings.failureCode);
    for (let count = 0; count < this.settings.callbacks; count++)
      this.host.later(count * 60, () =>
        this.host.callBack('pawapay', this.standIn.callback(CALLBACK_URL, payment)),
      );
  }

  private answer(request: Received) {
    return this.standIn.answer(request) as HttpReply;
  }
}

/** A `fetch` that hands each request to its endpoint. */
export function pawapayFetch(api: PawapayModel['api']): typeof fetch {
  return async (url, init) => {
    const { method = 'GET', headers, body = '' } = init!;
    const path = new URL(url as string).pathname;
    const reads = path.includes('public-key') ? 'publicKeys' : 'lookUp';
    const writes = path.includes('fail-enqueued') ? 'cancel' : 'initiate';
    const reply = await api[method === 'GET' ? reads : writes]({ method, path, headers, body } as Received);
    return Response.json(reply.body ?? null, { status: reply.status });
  };
}
