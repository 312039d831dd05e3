import { createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { z } from 'zod';
import { type Received, type Reply, serve } from '../support/server';
import { Wallets } from './wallets';

const PROVIDERS: Record<string, { currency: string; prefix: string; decimals: boolean }> = {
  MPESA_KEN: { currency: 'KES', prefix: '254', decimals: false },
  MTN_MOMO_UGA: { currency: 'UGX', prefix: '256', decimals: false },
  MTN_MOMO_ZMB: { currency: 'ZMW', prefix: '260', decimals: true },
};
const ID_TYPES = ['NATIONAL_ID', 'PASSPORT', 'DRIVING_LICENSE', 'SOCIAL_SECURITY_ID', 'RESIDENCE_PERMIT'];
const KEY_ID = 'HTTP_EC_P256_KEY:1';

const text = z.string().min(1).max(64);
const decimal = z.string().regex(/^(0|[1-9]\d*)(\.\d*[1-9])?$/);
const country = z.string().regex(/^[A-Z]{3}$/);
const code = z.string().regex(/^[A-Z_]+$/);
const phoneNumber = z.string().regex(/^[1-9]\d+$/);
const recipient = { type: z.literal('MMO'), accountDetails: z.strictObject({ phoneNumber, provider: code }) };
const common = { amount: decimal, currency: code, customerMessage: z.string().min(4).max(22).optional() };
const BODIES = {
  payouts: z.strictObject({
    ...common,
    payoutId: z.uuidv4(),
    recipient: z.strictObject(recipient),
    clientReferenceId: text.optional(),
  }),
  remittances: z.strictObject({
    ...common,
    remittanceId: z.uuidv4(),
    recipient: z.strictObject({
      ...recipient,
      recipientDetails: z.strictObject({ firstName: text, lastName: text }),
    }),
    sender: z.strictObject({
      transactionDetails: z.strictObject({
        transactionReference: text,
        originalAmount: decimal,
        originalCurrency: code,
        buyFxRate: decimal,
        senderFees: decimal,
        purposeOfFunds: code,
        sourceOfFunds: code,
      }),
      senderDetails: z.strictObject({
        dateOfBirth: z.iso.date().optional(),
        firstName: text,
        lastName: text,
        nationality: country,
        phoneNumber,
        address: z.strictObject({ addressLine: text, postalCode: text, city: text, country }),
        identification: z.strictObject({ type: z.enum(ID_TYPES), number: text }),
      }),
    }),
  }),
};

type Product = keyof typeof BODIES;

export interface Payment {
  id: string;
  product: Product;
  /** The transfer's id, as the request gave it. */
  reference?: string;
  request: z.infer<(typeof BODIES)[Product]>;
  status: string;
  failureCode?: string;
  cancelling?: boolean;
}

export const rejected = (failureCode: string, status = 200) => ({
  status,
  body: { status: 'REJECTED', failureReason: { failureCode, failureMessage: 'About 254712345678.' } },
});

/** pawaPay v2 as its documentation describes it. A payment stays enqueued until `finish`. */
export class PawapayStandIn {
  readonly token = randomUUID();
  /** Its books. */
  readonly payments: Payment[] = [];
  /** Each stands in for one reply, in order. `answer` lets the request take effect. */
  readonly faults: ((answer: () => Reply) => Reply)[] = [];
  /** A payment leaves its wallet when it is accepted. If it is paid it costs 1%, and if not it comes back. */
  readonly wallets = new Wallets();
  keyRequests = 0;
  server!: Awaited<ReturnType<typeof serve>>;
  private readonly keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });

  static async start() {
    const standIn = new PawapayStandIn();
    standIn.server = await serve((request) => {
      const answer = () => standIn.answer(request);
      return (standIn.faults.shift() ?? answer)(answer);
    });
    return standIn;
  }

  paymentsFor(transferId: string) {
    return this.payments.filter(({ reference }) => reference === transferId);
  }

  finish(transferId: string, failureCode?: string) {
    for (const payment of this.paymentsFor(transferId)) {
      if (['COMPLETED', 'FAILED'].includes(payment.status)) continue;
      payment.failureCode = payment.cancelling ? 'MANUALLY_CANCELLED' : failureCode;
      payment.status = payment.failureCode ? 'FAILED' : 'COMPLETED';
      const { country, amountMinor } = this.wallets.lines.find(({ id }) => id === payment.id)!;
      if (payment.failureCode) this.wallets.book(country, 'Failed payout refund', -amountMinor, payment.id);
      else this.wallets.book(country, 'Payout PawaPay fees', amountMinor / 100n, payment.id);
    }
  }

  /** Signed by the rules of RFC 9421, without the library that the adapter verifies with. */
  callback(
    url: string,
    payment: Payment,
    options: { dsaEncoding?: 'der' | 'ieee-p1363'; digest?: string; omit?: string; ageSeconds?: number } = {},
  ) {
    const { dsaEncoding = 'der', digest = '512', omit, ageSeconds = 0 } = options;
    const body = Buffer.from(JSON.stringify(describe(payment)));
    const created = Math.floor(Date.now() / 1000) - ageSeconds;
    const headers = {
      'signature-date': new Date(created * 1000).toISOString(),
      'content-digest': `sha-${digest}=:${createHash(`sha${digest}`).update(body).digest('base64')}:`,
      'content-type': 'application/json; charset=UTF-8',
    };
    const { host, pathname } = new URL(url);
    const covered = Object.entries({
      '@method': 'POST',
      '@authority': host,
      '@path': pathname,
      ...headers,
    }).filter(([name]) => name !== omit);
    const names = covered.map(([name]) => `"${name}"`).join(' ');
    const input = `(${names});alg="ecdsa-p256-sha256";keyid="${KEY_ID}";created=${created};expires=${created + 60}`;
    const base = [...covered, ['@signature-params', input]].map(([name, value]) => `"${name}": ${value}`);
    const signature = sign('sha256', Buffer.from(base.join('\n')), {
      key: this.keys.privateKey,
      dsaEncoding,
    });
    return {
      method: 'POST',
      url,
      headers: {
        ...headers,
        'signature-input': `sig-pp=${input}`,
        signature: `sig-pp=:${signature.toString('base64')}:`,
      },
      body,
    };
  }

  answer(received: Received): Reply {
    const { method, path, headers, body } = received;
    if (path.startsWith('/downloads/')) return this.wallets.download(received);
    if (headers.authorization !== `Bearer ${this.token}`) return rejected('AUTHENTICATION_ERROR', 403);
    if (path === '/v2/active-conf') return { body: configuration() };
    if (path === '/v2/public-key/http') {
      this.keyRequests++;
      return { body: [{ id: KEY_ID, key: this.keys.publicKey.export({ type: 'spki', format: 'pem' }) }] };
    }
    const [, product, cancel, id] =
      /^\/v2\/(payouts|remittances)(\/fail-enqueued)?(?:\/(.+))?$/.exec(path) ?? [];
    if (!product) return this.wallets.answer(received) ?? { status: 404 };
    if (method !== (id && !cancel ? 'GET' : 'POST')) return { status: 404 };
    if (!id) return this.initiate(product as Product, body);
    const payment = this.find(product, id);
    if (!cancel)
      return { body: payment ? { status: 'FOUND', data: describe(payment) } : { status: 'NOT_FOUND' } };
    if (payment?.status !== 'ENQUEUED') return rejected(payment ? 'INVALID_STATE' : 'NOT_FOUND');
    payment.cancelling = true;
    return { body: { status: 'ACCEPTED' } };
  }

  private find(product: string, id: string) {
    return this.payments.find((payment) => payment.id === id && payment.product === product);
  }

  private initiate(product: Product, body: string): Reply {
    const request = BODIES[product].safeParse(JSON.parse(body)).data;
    if (!request) return rejected('INVALID_PARAMETER', 400);
    const [id, reference] =
      'payoutId' in request
        ? [request.payoutId, request.clientReferenceId]
        : [request.remittanceId, request.sender.transactionDetails.transactionReference];
    if (this.find(product, id)) return { body: { status: 'DUPLICATE_IGNORED' } };
    const account = request.recipient.accountDetails;
    const provider = PROVIDERS[account.provider];
    if (!provider) return rejected('INVALID_PROVIDER');
    if (provider.currency !== request.currency) return rejected('INVALID_CURRENCY');
    if (!account.phoneNumber.startsWith(provider.prefix)) return rejected('INVALID_PHONE_NUMBER');
    if (!provider.decimals && request.amount.includes('.')) return rejected('INVALID_AMOUNT');
    this.payments.push({ id, product, reference, request, status: 'ENQUEUED' });
    this.wallets.book(account.provider.slice(-3), 'Payout', `-${request.amount}`, id);
    return { body: { status: 'ACCEPTED' } };
  }
}

function configuration() {
  const countries = Object.entries(PROVIDERS).map(([provider, { currency, decimals }]) => {
    const decimalsInAmount = decimals ? 'TWO_PLACES' : 'NONE';
    const offer = { status: 'OPERATIONAL', minAmount: '10', maxAmount: '250000', decimalsInAmount };
    const currencies = [{ currency, operationTypes: { PAYOUT: offer, REMITTANCE: offer } }];
    return { providers: [{ provider, currencies }] };
  });
  return { signatureConfiguration: { signedRequestsOnly: false, signedCallbacks: true }, countries };
}

function describe({ request, status, failureCode }: Payment) {
  const amount = request.amount.includes('.') ? request.amount : `${request.amount}.00`;
  return { ...request, amount, status, failureReason: failureCode && { failureCode, failureMessage: '' } };
}
