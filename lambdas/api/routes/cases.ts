import { actOnAnyCase, entryOfCase, withEntryActions } from '../../bank/case-actions';
import type { CaseView } from '../../transfer/case-view';
import { getCase, listCases } from '../../transfer/cases';
import { dryRun } from '../../transfer/dry-run';
import type { Service } from '../../transfer/service';
import { authorize } from '../access';
import { planEntryBooking } from '../effects/bank-entry';
import { ONE_PERSON_ACTIONS, planCaseAction } from '../effects/transfer';
import { list } from '../list';
import { command, route, type Route } from '../route';
import { Case, caseFilters, NewCaseAction } from '../schemas/cases';
import { carryOut } from '../two-people';

export const caseRoutes: Route[] = [
  list({
    path: '/v1/cases',
    operationId: 'listCases',
    summary: 'List cases',
    access: 'operator:read',
    filters: caseFilters,
    item: Case,
    async page({ service, query }, request) {
      const page = await listCases(service, query, request);
      return { ...page, items: page.items.map(withEntryActions) };
    },
  }),
  route({
    method: 'get',
    path: '/v1/cases/{id}',
    operationId: 'getCase',
    summary: 'Get a case',
    access: 'operator:read',
    response: Case,
    handle: ({ service, params }) => shownCase(service, params.id),
  }),
  command({
    path: '/v1/cases/{id}/actions',
    operationId: 'actOnCase',
    summary: 'Decide a case',
    access: 'operator:cases',
    idempotencyKey: 'required',
    body: NewCaseAction,
    status: 202,
    response: Case,
    async run(call, work) {
      const { service, params, body, actor } = call;
      const request = { ...body, actor };
      if (body.accountId) {
        // It is a deposit by another name.
        authorize(call.caller, 'operator:deposits');
        const act = { action: body.action, note: body.note, actor };
        await carryOut(call, work, async () =>
          planEntryBooking(service, await entryOfCase(service, params.id, body), body, act),
        );
      } else if (ONE_PERSON_ACTIONS.includes(body.action))
        await actOnAnyCase(service, params.id, request, work);
      else await carryOut(call, work, () => planCaseAction(service, params.id, request));
      return shownCase(service, params.id);
    },
    dryRun: ({ service, params, body, actor }) =>
      dryRun(service, (dry) => actOnAnyCase(dry, params.id, { ...body, actor })),
    replay: ({ service, params }) => shownCase(service, params.id),
  }),
];

async function shownCase(service: Service, id: string): Promise<CaseView> {
  return withEntryActions(await getCase(service, id));
}
