import { Stack } from 'aws-cdk-lib';
import { CALLBACK_URL } from '../../lambdas/partners/definition';
import type { Api } from './api';
import type { DeployedPartner } from './deployed-partners';

/** Gives a rail its own callback URL in `context.resources`. */
export function withCallbackUrl(partner: DeployedPartner, api: Api, stage: string): DeployedPartner {
  if (partner.port !== 'rail') return partner;
  const { region, urlSuffix } = Stack.of(api);
  // The API's own `url` depends on its function, which depends on the reconciler.
  const url = `https://${api.restApi.restApiId}.execute-api.${region}.${urlSuffix}/${stage}/v1/callbacks/${partner.name}`;
  const resources = { [CALLBACK_URL]: url, ...partner.binding.resources };
  return { ...partner, binding: { ...partner.binding, resources } };
}
