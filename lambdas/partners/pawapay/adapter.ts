import { logger } from '../../telemetry/telemetry';
import { connectionsOf } from '../connections';
import { fetchJson, type JsonReply } from '../http';
import type { AdapterContext, Rail } from '../ports';
import { PublicKeys, verifiedPaymentId } from './callbacks';
import { API_TOKEN, type PawapayOptions, type PawapayProduct } from './definition';
import { answerOf, readInitiation, readLookup, unknownOutcome } from './replies';
import { instructionFor, paymentIdOf } from './requests';

/** Stored under the payment's id before the first send. */
interface Sent {
  readonly transferId: string;
  /** Kept because the other product would answer NOT_FOUND if the props changed meanwhile. */
  readonly product: PawapayProduct;
}

type Call = (method: 'GET' | 'POST', path: string, body?: object) => Promise<JsonReply>;

// Anyone can post a callback, and must not be able to make us call pawaPay each time.
const KEYS_CACHE_MS = 60_000;

export function createAdapter(
  options: PawapayOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Rail {
  const { records, clock } = context;
  const readToken = connections.secret(API_TOKEN);
  let cachedKeys: { keys: PublicKeys; until: number } | undefined;

  /** The requests of one question share one time limit. */
  async function connect(): Promise<Call> {
    const authorization = `Bearer ${(await readToken()).trim()}`;
    const signal = AbortSignal.timeout(options.timeoutSeconds * 1000);
    return (method, path, body) =>
      fetchJson(
        context.name,
        `${options.baseUrl}/v2/${path}`,
        {
          method,
          headers: { authorization, ...(body && { 'content-type': 'application/json' }) },
          body: body && JSON.stringify(body),
          signal,
        },
        connections.fetch,
      );
  }

  async function productOf(id: string): Promise<PawapayProduct> {
    return (await records.get<Sent>(id))?.product ?? options.product;
  }

  async function publicKeys(): Promise<PublicKeys> {
    if (cachedKeys && clock.now() < cachedKeys.until) return cachedKeys.keys;
    const reply = await (await connect())('GET', 'public-key/http');
    const keys = PublicKeys.safeParse(reply.json).data;
    if (!keys) throw unknownOutcome(reply);
    cachedKeys = { keys, until: clock.now() + KEYS_CACHE_MS };
    return keys;
  }

  return {
    checkDetails(details) {
      const instruction = instructionFor({ ...details, key: '', transferId: '' }, options.product, options);
      return 'body' in instruction ? undefined : instruction;
    },

    async send(request) {
      const { transferId } = request;
      const id = paymentIdOf(request.key);
      const { product } = await records.update<Sent>(
        id,
        (sent) => sent ?? { transferId, product: options.product },
      );
      const instruction = instructionFor(request, product, options);
      if (!('body' in instruction)) {
        logger.error('pawaPay would refuse these details', { transferId, field: instruction.field });
        return { kind: 'refused', code: 'rail_refused', boundToKey: false };
      }
      const call = await connect();
      const initiation = readInitiation(await call('POST', product, instruction.body), id);
      if (typeof initiation === 'object') return initiation;
      if (initiation === 'duplicate') {
        const answer = answerOf(readLookup(await call('GET', `${product}/${id}`)), id, request.receive);
        if (answer.kind !== 'not_found') return answer;
      }
      return { kind: 'pending', ref: id };
    },

    async status({ key, receive }) {
      const id = paymentIdOf(key);
      const [call, product] = await Promise.all([connect(), productOf(id)]);
      return answerOf(readLookup(await call('GET', `${product}/${id}`)), id, receive);
    },

    async recall({ key, receive }) {
      const id = paymentIdOf(key);
      const [call, product] = await Promise.all([connect(), productOf(id)]);
      let payment = readLookup(await call('GET', `${product}/${id}`));
      if (payment?.status === 'ENQUEUED') {
        // The reply decides nothing: only FAILED shows that the payment was stopped.
        await call('POST', `${product}/fail-enqueued/${id}`);
        payment = readLookup(await call('GET', `${product}/${id}`)) ?? payment;
      }
      return answerOf(payment, id, receive);
    },

    async readCallback(callback) {
      const id = await verifiedPaymentId(callback, publicKeys);
      const sent = id === undefined ? undefined : await records.get<Sent>(id.toLowerCase());
      return sent ? [sent.transferId] : [];
    },
  };
}
