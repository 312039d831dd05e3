import { createApp } from '../../lambdas/api/app';
import { serveEvent } from '../../lambdas/api/gateway';
import { closesFrom, keptFigures } from '../../lambdas/books/closes';
import { listAuditLog } from '../../lambdas/controls/audit-log';
import { readMonthLock } from '../../lambdas/ledger/month-lock';
import { openService } from '../../lambdas/transfer/service';
import { gatewayEvent } from '../api/gateway-event';
import { type Caller, openApi } from '../api/world';
import { openControlled } from '../controls/world';
import { enumerateFaults } from '../jobs/enumerate';
import { postMany } from '../ledger/history';

const CLOSE = '/v1/ledger/months/2026-03/close';

test.each([
  ['by one person', openApi, null],
  ['with a second person', openControlled, 'ops-bo'],
])(
  'a close %s locks the month, keeps its figures and is logged, once, whatever befalls a write',
  async (_, open, approvedBy) => {
    const api = await open();
    const { store, state } = api.service;
    await postMany(api, 2);
    api.clock.set('2026-04-01T09:00Z');
    await api.seal();

    const happened = await enumerateFaults({
      from: { store, state, journals: store.table(api.setup.tables!.journals) },
      faults: ['fails_before', 'reply_lost', 'lost_then_down', 'held', 'duplicated', 'conflict'],
      at: ({ service }) => service === 'write',
      open: (run) => {
        const setup = { ...api.setup, tables: { ...api.setup.tables!, ...run.tables } };
        const app = createApp(openService(setup, run.store, { start: async () => undefined }), {
          allowLoopbackWebhooks: false,
        });
        /** As the client does, it sends a request again under the same key. */
        const post = async ({ token }: Caller, target: string) => {
          const headers: [string, string][] = [
            ['Authorization', `Bearer ${token}`],
            ['Idempotency-Key', target],
          ];
          const { statusCode, body } = await serveEvent(
            app,
            gatewayEvent('POST', target, { headers, body: '{"note":"March"}' }),
          );
          if (statusCode >= 500) throw new Error(body);
          return JSON.parse(body);
        };
        let answer;
        return {
          async start() {
            answer = await post(api.operator, CLOSE);
            if (answer.code === 'approval_required')
              answer = await post(api['approver'], `/v1/approvals/${answer.approvalId}/approve`);
          },
          async check() {
            expect(answer.code).toBeUndefined();
            expect(await readMonthLock(run.state)).toMatchObject({ lockedThrough: '2026-03', revision: 1 });
            expect(await closesFrom(run.state, '2026-01')).toMatchObject([{ month: '2026-03', approvedBy }]);
            expect((await keptFigures(run.state, '2026-03'))!.trialBalance).toContainEqual(
              expect.objectContaining({ account: 'asset.float.bank.EUR', balance: '14.00' }),
            );
            const { items } = await listAuditLog(run.state, { from: '2026-04-01' }, { limit: 10 });
            expect(items.filter(({ outcome }) => outcome === 'done')).toHaveLength(1);
          },
        };
      },
    });

    expect(happened.reply_lost).toBeGreaterThanOrEqual(approvedBy ? 2 : 1);
  },
);
