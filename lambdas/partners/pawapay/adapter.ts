import { connectionsOf } from '../connections';
import type { AdapterContext, Rail } from '../ports';
import { connector, type Sent } from './api';
import { PublicKeys, verifiedPaymentId } from './callbacks';
import type { PawapayOptions } from './definition';
import { unknownOutcome } from './replies';
import { createAdapter as createSender } from './sender';

// Anyone can post a callback, and must not be able to make us call pawaPay each time.
const KEYS_CACHE_MS = 60_000;

/** The whole rail: the sender, and the reading of callbacks. */
export function createAdapter(
  options: PawapayOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Rail {
  const { records, clock } = context;
  const connect = connector(options, context, connections);
  let cachedKeys: { keys: PublicKeys; until: number } | undefined;

  async function publicKeys(): Promise<PublicKeys> {
    if (cachedKeys && clock.now() < cachedKeys.until) return cachedKeys.keys;
    const reply = await (await connect())('GET', 'public-key/http');
    const keys = PublicKeys.safeParse(reply.json).data;
    if (!keys) throw unknownOutcome(reply);
    cachedKeys = { keys, until: clock.now() + KEYS_CACHE_MS };
    return keys;
  }

  return {
    ...createSender(options, context, connections),
    async readCallback(callback) {
      const id = await verifiedPaymentId(callback, publicKeys);
      const sent = id === undefined ? undefined : await records.get<Sent>(id.toLowerCase());
      return sent ? [sent.transferId] : [];
    },
  };
}
