import { z } from 'zod';
import {
  type HttpScreeningOptions,
  SIGNING_SECRET,
} from '../../../lambdas/partners/http-screening/definition';
import { type PartnerProps, type PartnerSecret, SCREENING_TIMING } from '../partner';
import { partnerOrRefusal } from '../props/refusal';
import { checkedProps, secret, serviceUrl, timeoutSeconds } from './validation';

export interface HttpScreeningProps {
  /** Receives a POST for each transfer. */
  readonly url: string;
  /** A Standard Webhooks secret: `whsec_` and 24 to 64 random bytes in base64. */
  readonly signingSecret: PartnerSecret;
  /** @default 8 */
  readonly timeoutSeconds?: number;
}

const schema = z.strictObject({
  url: serviceUrl,
  signingSecret: secret,
  timeoutSeconds,
});

/** Screens each transfer by a signed call to a service of your own. */
export function httpScreening(props: HttpScreeningProps): PartnerProps<'screening'> {
  return partnerOrRefusal('screening', () => partnerOf(props));
}

function partnerOf(props: HttpScreeningProps): PartnerProps<'screening'> {
  const { signingSecret, ...options } = checkedProps('httpScreening', schema, props);
  return {
    port: 'screening',
    module: require.resolve('../../../lambdas/partners/http-screening/adapter'),
    checkModule: require.resolve('../../../lambdas/partners/http-screening/checks'),
    options: options satisfies HttpScreeningOptions,
    secrets: { [SIGNING_SECRET]: signingSecret },
    timing: SCREENING_TIMING,
    writesRecords: [],
  };
}
