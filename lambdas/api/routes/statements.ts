import { withChargesBooked } from '../../balances/bank-charges';
import { reconcileLines } from '../../reconciliation/reconcile';
import { registerStatement } from '../../reconciliation/statements';
import { reportUnseen } from '../../reconciliation/unseen';
import { commitAlone } from '../../store/unit-of-work';
import { pageOf } from '../list';
import { route, type Route } from '../route';
import * as schemas from '../schemas/statements';

// A large statement fits neither one request nor its 29 seconds, so the caller reads the file and sends its lines
// in batches. Each is a PUT: statements and lines are known by their content, so a repeat changes nothing.
export const statementRoutes: Route[] = [
  route({
    method: 'put',
    path: '/v1/statements',
    operationId: 'registerStatement',
    summary: 'Register a bank statement, before its lines',
    access: 'operator:statements',
    body: schemas.NewStatement,
    response: schemas.StatementRegistration,
    handle: ({ service, body, actor }, work) => registerStatement(service, { ...body, actor }, work),
  }),
  route({
    method: 'put',
    path: '/v1/statements/{id}/lines',
    operationId: 'reconcileLines',
    summary:
      "Match a batch of a statement's lines, booking returns and funding, and opening a case for each break",
    access: 'operator:statements',
    body: schemas.StatementLines,
    response: schemas.LineResults,
    handle: async ({ service, params, body: { lines }, actor }, work) => ({
      results: await withChargesBooked(
        service,
        await reconcileLines(service, { statementId: params.id, lines, actor }, work),
        actor,
      ),
    }),
  }),
  route({
    method: 'put',
    path: '/v1/unseen-journals',
    operationId: 'reportUnseenJournals',
    summary: 'Open a case for each journal that no statement has shown, a page of the ledger at a time',
    access: 'operator:statements',
    body: schemas.UnseenSearch,
    response: pageOf(schemas.UnseenJournal),
    async handle({ service, body: { cursor, ...search } }, work) {
      await commitAlone(service.store, work, 'unseen-journals');
      const { items, next } = await reportUnseen(service, { ...search, after: cursor });
      return { data: items, nextCursor: next ?? null };
    },
  }),
];
