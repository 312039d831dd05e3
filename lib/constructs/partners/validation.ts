import { Token } from 'aws-cdk-lib';
import { z } from 'zod';
import type { PartnerTiming } from '../../../lambdas/partners/definition';
import type { PartnerSecret } from '../partner';
import { PropsError } from '../props/refusal';

const LOOPBACK = ['127.0.0.1', '[::1]', 'localhost'];

// A live function has 25 seconds, and needs the rest to record the answer.
const MAX_TIMEOUT_SECONDS = 15;

export const timeoutSeconds = z.int().min(1).max(MAX_TIMEOUT_SECONDS).default(8);

/** Tokens and personal data go there, so plain HTTP is only for a stand-in on the same host. */
export const serviceUrl = z
  .string()
  .refine((text) => !Token.isUnresolved(text), { error: 'must be known at synth, not a token', abort: true })
  .refine((text) => URL.canParse(text), { error: 'must be a URL', abort: true })
  .refine((text) => {
    const { protocol, hostname } = new URL(text);
    return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.includes(hostname));
  }, 'must start with https://')
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, 'must hold no user name or password');

export const secret = z.custom<PartnerSecret>(
  (value) => Boolean((value as Partial<PartnerSecret> | undefined)?.secretName),
  "must be a Secrets Manager secret, such as { secretName: 'counterpost/token' }, never its value",
);

const seconds = z.int().positive();
const wait = z
  .strictObject({ deadlineSeconds: seconds, firstPollSeconds: seconds, maxPollSeconds: seconds })
  .refine(
    (given) => given.firstPollSeconds <= given.maxPollSeconds || given.maxPollSeconds >= 60,
    'firstPollSeconds exceeds maxPollSeconds, which is under a minute',
  );

/** The parts of a partner's timing that its props replace. */
export const timingChanges = z
  .strictObject({ wait, undoWait: wait, finalityWait: wait, lagSeconds: z.int().nonnegative() })
  .partial()
  .default({})
  .transform((given): Partial<PartnerTiming> =>
    Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  );

/** Throws at synth, naming each bad prop but never its value, which may be a secret given by mistake. */
export function checkedProps<Checked>(factory: string, schema: z.ZodType<Checked>, props: unknown): Checked {
  const result = schema.safeParse(props);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${path.join('.') || 'props'}: ${message}`);
  throw new PropsError(`${factory}: ${faults.join('; ')}`);
}
