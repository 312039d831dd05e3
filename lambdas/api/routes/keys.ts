import type { Proposal } from '../../controls/approvals';
import { personOf } from '../../controls/person';
import { Refusal } from '../../store/request';
import {
  checkNewKey,
  collectSecret,
  createKey,
  createKeyWithoutSecret,
  getKey,
  listKeys,
  type NewKey as KeyRequest,
  revokeKey,
} from '../keys';
import { list } from '../list';
import { command, route, type Route } from '../route';
import { CreatedKey, Key, Me, NewKey } from '../schemas/keys';
import { requireApproval } from '../two-people';

export const keyRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/me',
    operationId: 'getMe',
    summary: "Describe the caller's key, and the stack's mode",
    access: 'any_key',
    response: Me,
    handle: async ({ service, caller }) => ({
      ...caller,
      mode: service.config.mode,
      controls: service.config.policy.needsSecondPerson,
    }),
  }),
  command({
    path: '/v1/keys',
    operationId: 'createKey',
    summary: 'Create a key, whose secret is shown once',
    access: 'operator:keys',
    idempotencyKey: 'optional',
    body: NewKey,
    status: 201,
    response: CreatedKey,
    auditedFields: ['name'],
    async run(call, work) {
      const { service, body, actor, approvedBy } = call;
      checkNewKey(body, service.store.clock.now());
      requireApproval(call, () => proposalOf(body, actor));
      return (approvedBy ? createKeyWithoutSecret : createKey)(service, { ...body, createdBy: actor }, work);
    },
    replay: async ({ service, actor }, id, work) =>
      (await collectSecret(service, id, actor, work)) ?? getKey(service, id),
  }),
  route({
    method: 'put',
    path: '/v1/keys/{id}/secret',
    operationId: 'collectKeySecret',
    summary: 'Collect the secret of a key that you asked for and another approved, once',
    access: 'operator:keys',
    response: CreatedKey,
    async handle({ service, params, actor }, work) {
      const collected = await collectSecret(service, params.id, actor, work);
      if (collected) return collected;
      const detail =
        'A secret is shown once, to whoever asked for the key. If it is lost, revoke the key and ask again.';
      throw new Refusal('conflict', 'secret_unavailable', detail);
    },
  }),
  list({
    path: '/v1/keys',
    operationId: 'listKeys',
    summary: 'List keys, revoked ones included',
    access: 'operator:keys',
    item: Key,
    page: ({ service }, request) => listKeys(service, request),
  }),
  route({
    method: 'delete',
    path: '/v1/keys/{id}',
    operationId: 'revokeKey',
    summary: 'Revoke a key',
    access: 'operator:keys',
    response: Key,
    handle: ({ service, params, actor }, work) => revokeKey(service, params.id, actor, work),
  }),
];

function proposalOf(key: KeyRequest, actor: string): Proposal {
  const powers =
    key.role === 'client'
      ? `a client key of the tenant ${key.tenant}`
      : `an operator key with the scopes ${key.scopes.join(', ')}`;
  const holder = `${actor} receives its secret`;
  const asAnother = `${holder}, and until handing it over can act as ${key.name}: with the scope approve, as their own second person.`;
  const asClient = `${holder}, and can send that tenant's money with it.`;
  const isOwn = personOf(key.name) === personOf(actor);
  return {
    summary: `Create ${key.name}, ${powers}, which ${key.expiresAt ? `expires at ${key.expiresAt}` : 'never expires'}.`,
    risk: key.role === 'client' ? asClient : isOwn ? null : asAnother,
  };
}
