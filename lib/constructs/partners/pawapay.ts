import { z } from 'zod';
import type { PartnerTiming } from '../../../lambdas/partners/definition';
import {
  API_TOKEN,
  type PawapayOptions,
  type PawapayProduct,
} from '../../../lambdas/partners/pawapay/definition';
import type { Corridor, RequiredField } from '../../../lambdas/pricing/definition';
import type { PartnerProps, PartnerSecret } from '../partner';
import { partnerOrRefusal } from '../props/refusal';
import { checkedProps, secret, serviceUrl, timeoutSeconds, timingChanges } from './validation';

export interface PawapayRailProps {
  /** pawaPay's sandbox or production host, without `/v2`. */
  readonly baseUrl: string;
  readonly apiToken: PartnerSecret;
  /** Money from abroad belongs on `remittances`, which needs the sender's full details. */
  readonly product: PawapayProduct;
  /** By currency, the provider of a beneficiary that names none: `{ KES: 'MPESA_KEN' }`. @default none */
  readonly providers?: Readonly<Record<string, string>>;
  /** Shown to the beneficiary: 4 to 22 letters, digits and spaces. @default pawaPay's own */
  readonly customerMessage?: string;
  /** For all requests to pawaPay in one step. @default 8 */
  readonly timeoutSeconds?: number;
  /** @default six hours to pay, a day to answer a recall, and NOT_FOUND trusted after 15 minutes */
  readonly timing?: Partial<PartnerTiming>;
}

// A callback brings the news, so polls only make up for one that is lost.
const DEFAULT_TIMING: PartnerTiming = {
  wait: { deadlineSeconds: 6 * 3600, firstPollSeconds: 120, maxPollSeconds: 900 },
  undoWait: { deadlineSeconds: 24 * 3600, firstPollSeconds: 60, maxPollSeconds: 900 },
  lagSeconds: 15 * 60,
};

const SENDER_DETAILS: readonly RequiredField[] = [
  'holder.firstName',
  'holder.lastName',
  'holder.nationality',
  'holder.phone',
  'holder.address',
  'holder.identification',
];

const schema = z.strictObject({
  baseUrl: serviceUrl
    .transform((url) => url.replace(/\/+$/, ''))
    .refine((url) => !/[?#]|\/v\d$/.test(url), 'must have no version and no query'),
  apiToken: secret,
  product: z.enum(['payouts', 'remittances']),
  providers: z
    .record(
      z.string().regex(/^[A-Z]{3}$/),
      z.string().regex(/^[A-Z0-9_]+$/, 'must be a code such as MPESA_KEN'),
    )
    .default({}),
  customerMessage: z
    .string()
    .regex(/^[a-zA-Z0-9 ]{4,22}$/, 'must be 4 to 22 letters, digits and spaces')
    .optional(),
  timeoutSeconds,
  timing: timingChanges,
});

/** Pays mobile wallets through pawaPay's v2 API. */
export function pawapayRail(props: PawapayRailProps): PartnerProps<'rail'> {
  return partnerOrRefusal('rail', () => partnerOf(props));
}

function partnerOf(props: PawapayRailProps): PartnerProps<'rail'> {
  const { apiToken, timing, ...options } = checkedProps('pawapayRail', schema, props);
  return {
    port: 'rail',
    module: require.resolve('../../../lambdas/partners/pawapay/adapter'),
    checkModule: require.resolve('../../../lambdas/partners/pawapay/checks'),
    balance: { module: require.resolve('../../../lambdas/partners/pawapay/balance') },
    options: options satisfies PawapayOptions,
    secrets: { [API_TOKEN]: apiToken },
    timing: { ...DEFAULT_TIMING, ...timing },
    writesRecords: ['send'],
    corridorErrors: (corridor) => corridorErrors(corridor, options),
  };
}

/** pawaPay would refuse each of these only at the payout, when the money is already on chain. */
function corridorErrors({ to, beneficiary, requires = [] }: Corridor, options: PawapayOptions): string[] {
  if (beneficiary.type !== 'mobile_money') return ['pawaPay pays only beneficiaries of type mobile_money.'];
  const hasProvider =
    beneficiary.providers ?? options.providers[to] ?? requires.includes('beneficiary.provider');
  const needed = options.product === 'remittances' ? SENDER_DETAILS : [];
  const missing = needed.filter((field) => !requires.includes(field));
  return [
    ...(hasProvider ? [] : ['pawaPay needs a provider. List beneficiary.providers, such as MPESA_KEN.']),
    ...(missing.length === 0
      ? []
      : [`pawaPay's remittances need ${missing.join(', ')}. Add them to requires.`]),
  ];
}
