import { z } from '@hono/zod-openapi';
import { ofCorridor } from '../../books/reports/corridor-journals';
import { assertInChart } from '../../controls/strict-chart';
import { JOURNAL_CURSOR } from '../../ledger/journal-list';
import { type ManualJournal, postManualJournal } from '../../ledger/manual';
import type { JournalJson } from '../../ledger/stored-journal';
import { TrialBalance } from '../../ledger/trial-balance';
import { Refusal } from '../../store/request';
import type { UnitOfWork } from '../../store/unit-of-work';
import { type DryRun, dryRun } from '../../transfer/dry-run';
import type { Service } from '../../transfer/service';
import { list } from '../list';
import { invalidRequest } from '../problem';
import { command, route, type Route } from '../route';
import { Day } from '../schemas/fields';
import * as schemas from '../schemas/ledger';
import { requireApproval } from '../two-people';

export const ledgerRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/ledger/trial-balance',
    operationId: 'getTrialBalance',
    summary: 'Get every balance, now or at the end of a UTC day',
    access: 'operator:read',
    query: z.strictObject({ asOf: Day.optional() }),
    response: schemas.TrialBalance,
    handle: async ({ service: { store, state }, query: { asOf } }) => ({
      asOf: asOf ?? null,
      accounts: await new TrialBalance(store, state).asOf(asOf),
    }),
  }),
  list({
    path: '/v1/ledger/journals',
    operationId: 'listJournals',
    summary: 'List the journals of a range of UTC days, or of an account',
    access: 'operator:read',
    filters: schemas.journalFilters,
    item: schemas.Journal,
    position: JOURNAL_CURSOR,
    async page({ service, query }, request) {
      const { from, to, corridor } = query;
      if (from && to && from > to) throw invalidRequest([{ field: 'from', message: 'must not be after to' }]);
      const page = await service.ledger.list(query, request);
      return corridor ? { ...page, items: await ofCorridor(service, corridor, page.items) } : page;
    },
  }),
  route({
    method: 'get',
    path: '/v1/ledger/journals/{id}',
    operationId: 'getJournal',
    summary: 'Get a journal',
    access: 'operator:read',
    response: schemas.Journal,
    handle: ({ service, params }) => getJournal(service, params.id),
  }),
  command({
    path: '/v1/ledger/journals',
    operationId: 'createJournal',
    summary: 'Post a treasury move or a correction, or reverse one',
    access: 'operator:ledger',
    idempotencyKey: 'required',
    body: schemas.NewJournal,
    status: 201,
    response: schemas.Journal,
    auditedFields: ['effectiveOn'],
    async run(call, work) {
      const { service, body, actor } = call;
      requireApproval(call, () => dryRunJournal(service, { ...body, actor }));
      return getJournal(service, await postInChart(service, { ...body, actor }, work));
    },
    dryRun: ({ service, body, actor }) => dryRunJournal(service, { ...body, actor }),
    replay: ({ service }, id) => getJournal(service, id),
  }),
];

function postInChart(service: Service, journal: ManualJournal, work?: UnitOfWork): Promise<string> {
  if ('entries' in journal) assertInChart(service.config, journal.entries);
  return postManualJournal(service, journal, work);
}

function dryRunJournal(service: Service, journal: ManualJournal): Promise<DryRun> {
  const what = 'reverses' in journal ? `Reverse the journal ${journal.reverses}` : 'Post a manual journal';
  return dryRun(service, async (dry) => {
    await postInChart(dry, journal);
    return { effect: `${what}${journal.effectiveOn ? `, effective on ${journal.effectiveOn}` : ''}.` };
  });
}

async function getJournal({ ledger }: Service, id: string): Promise<JournalJson> {
  const journal = await ledger.get(id);
  if (journal) return journal;
  throw new Refusal(
    'not_found',
    'journal_not_found',
    'No journal has that id. List the journals to find it.',
  );
}
