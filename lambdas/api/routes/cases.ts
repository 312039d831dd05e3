import { amountToAllocate } from '../../reconciliation/allocate';
import { actOnAnyCase, withAllocate } from '../../reconciliation/case-actions';
import type { CaseView } from '../../transfer/case-view';
import { getCase, listCases } from '../../transfer/cases';
import { type DryRun, dryRun } from '../../transfer/dry-run';
import type { CaseAction } from '../../transfer/names';
import type { Service } from '../../transfer/service';
import { authorize } from '../access';
import { list } from '../list';
import { command, route, type Route } from '../route';
import { Case, caseFilters, NewCaseAction } from '../schemas/cases';
import { requireApproval, withinThreshold } from '../two-people';

/** These book nothing on a person's word. Any other action needs approval. */
const FOR_ONE_PERSON: readonly CaseAction[] = ['retry', 'resolve', 'approve', 'decline'];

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
      return { ...page, items: page.items.map(withAllocate) };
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
      const act = (counted = work): Promise<unknown> => actOnAnyCase(service, params.id, request, counted);
      const propose = (): Promise<DryRun> => dryRun(service, (dry) => actOnAnyCase(dry, params.id, request));
      const amount = body.action === 'allocate' ? await amountToAllocate(service, params.id) : undefined;
      if (amount) {
        // It is a deposit by another name.
        authorize(call.caller, 'operator:deposits');
        await withinThreshold(call, work, { kind: 'deposits', amount, propose }, act);
      } else {
        if (!FOR_ONE_PERSON.includes(body.action)) requireApproval(call, propose);
        await act();
      }
      return shownCase(service, params.id);
    },
    dryRun: ({ service, params, body, actor }) =>
      dryRun(service, (dry) => actOnAnyCase(dry, params.id, { ...body, actor })),
    replay: ({ service }, id) => shownCase(service, id),
  }),
];

async function shownCase(service: Service, id: string): Promise<CaseView> {
  return withAllocate(await getCase(service, id));
}
