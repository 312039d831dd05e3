import { createHash, verify } from 'node:crypto';
import { httpbis, type VerifyingKey } from 'http-message-signatures';
import * as z from 'zod/mini';
import { parseJson } from '../http';
import { type Callback, UntrustedInput } from '../ports';

export const PublicKeys = z.array(z.object({ id: z.string(), key: z.string() }));
export type PublicKeys = z.infer<typeof PublicKeys>;

const Notice = z.object({ payoutId: z.optional(z.uuid()), remittanceId: z.optional(z.uuid()) });

const ALGORITHM = 'ecdsa-p256-sha256';
const RAW_SIGNATURE_BYTES = 64;
// pawaPay retries for this long. A replay is harmless, since a callback only makes the saga ask.
const TOLERANCE_SECONDS = 15 * 60;

/** The id of the payment that a callback is about, if it is about one. Throws unless pawaPay signed it. */
export async function verifiedPaymentId(
  callback: Callback,
  publicKeys: () => Promise<PublicKeys>,
): Promise<string | undefined> {
  const { method, url, headers, body } = callback;
  if (!headers.signature) throw new UntrustedInput('The callback is not signed. Turn on signed callbacks.');
  if (!matchesDigest(callback)) throw new UntrustedInput('The body does not match its Content-Digest.');

  const keys = await publicKeys();
  const config = {
    keyLookup: ({ keyid }: { keyid?: string }) => {
      const found = keys.find(({ id }) => id === keyid);
      return Promise.resolve(found ? verifierOf(found.key) : null);
    },
    requiredFields: ['@method', '@authority', '@path', 'content-digest'],
    tolerance: TOLERANCE_SECONDS,
  };
  const verified = await httpbis.verifyMessage(config, { method, url, headers }).catch(() => false);
  if (!verified) throw new UntrustedInput("The signature is not pawaPay's for this request, or has expired.");

  const notice = Notice.safeParse(parseJson(Buffer.from(body).toString())).data;
  if (!notice) throw new UntrustedInput('The body is not a pawaPay callback.');
  return notice.payoutId ?? notice.remittanceId;
}

function matchesDigest({ headers, body }: Callback): boolean {
  const digests = (headers['content-digest'] ?? '').split(',').map((digest) => digest.trim());
  return ['256', '512'].some((bits) =>
    digests.includes(`sha-${bits}=:${createHash(`sha${bits}`).update(body).digest('base64')}:`),
  );
}

/** RFC 9421 gives a signature as raw r and s, and pawaPay's own example gives DER. */
function verifierOf(key: string): VerifyingKey {
  return {
    algs: [ALGORITHM],
    verify(data, signature) {
      const dsaEncoding = signature.length === RAW_SIGNATURE_BYTES ? 'ieee-p1363' : 'der';
      return Promise.resolve(verify('sha256', data, { key, dsaEncoding }, signature));
    },
  };
}
