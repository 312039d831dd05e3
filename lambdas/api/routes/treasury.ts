import { getLimits, planLimits, type PlannedLimits, setLimits } from '../../accounts/account-limits';
import { getAccount } from '../../accounts/accounts';
import type { AccountLimits } from '../../controls/definition';
import { describeMoney } from '../../money/amount';
import { listBreakers } from '../../pricing/breaker';
import { Refusal } from '../../store/request';
import { treasuryOf } from '../../transfer/holds';
import type { Service } from '../../transfer/service';
import { listFloats } from '../../treasury/cover';
import { pageOf } from '../list';
import { route, type Route } from '../route';
import * as schemas from '../schemas/treasury';
import { requireApproval } from '../two-people';

const PERIODS = { perTransfer: 'in one transfer', perDay: 'a day', perMonth: 'a month' };

export const treasuryRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/accounts/{id}/limits',
    operationId: 'getAccountLimits',
    summary: "Get an account's limits, and how much of each is left",
    access: 'both:read',
    response: schemas.AccountLimits,
    handle: async ({ service, tenant, params }) =>
      getLimits(service, defaultLimits(service), await getAccount(service, tenant, params.id)),
  }),
  route({
    method: 'patch',
    path: '/v1/accounts/{id}/limits',
    operationId: 'updateAccountLimits',
    summary: 'Give an account limits of its own. A raise needs a second person',
    access: 'operator:cases',
    body: schemas.LimitsChange,
    response: schemas.AccountLimits,
    async handle(call, work) {
      const { service, params, body } = call;
      const [defaults, account] = [defaultLimits(service), await getAccount(service, undefined, params.id)];
      const plan = await planLimits(service, defaults, account, body);
      if (plan.raised.length > 0) requireApproval(call, () => ({ summary: describeRaises(plan) }));
      await setLimits(service, plan, work);
      return getLimits(service, defaults, account);
    },
  }),
  route({
    method: 'get',
    path: '/v1/floats',
    operationId: 'listFloats',
    summary: 'List the guarded floats, with what is held and their days of cover',
    access: 'operator:read',
    response: pageOf(schemas.Float),
    handle: async ({ service }) => ({ data: await listFloats(treasuryOf(service)), nextCursor: null }),
  }),
  route({
    method: 'get',
    path: '/v1/breakers',
    operationId: 'listBreakers',
    summary: "List each rail's run of failures, and the corridors that it has paused",
    access: 'operator:read',
    response: pageOf(schemas.Breaker),
    handle: async ({ service }) => ({ data: await listBreakers(service), nextCursor: null }),
  }),
];

function defaultLimits({ config: { policy } }: Service): AccountLimits {
  if (policy.limits !== 'uncounted') return policy.limits;
  const detail =
    'This stack has no limits, and counts nothing against any. Deploy it with the prop controls.';
  throw new Refusal('conflict', 'controls_off', detail);
}

function describeRaises({ accountId, raised }: PlannedLimits): string {
  const raises = raised.map(
    ({ name, from, to }) =>
      `${to ? describeMoney(to) : 'any amount'} ${PERIODS[name]}, up from ${describeMoney(from)}`,
  );
  return `The account ${accountId} may then send ${raises.join('; and ')}.`;
}
