import { listAll } from '../store/listing';
import { logger } from '../telemetry/telemetry';
import type { TransferSetup } from '../transfer/program';
import { openService, type Service } from '../transfer/service';
import { ACTIVE_BATCHES, type Batch, getBatch } from './batch';
import { cancelRows } from './cancel-rows';
import { SENDER_TIMEOUT_SECONDS } from './names';
import { Turn } from './pace';
import { sendRows } from './send-rows';

// One row may wait for the sagas before it, and then for its tenant's next minute.
const WORKING_MS = (SENDER_TIMEOUT_SECONDS - 150) * 1000;
// The rest are left to the next minute's run, so that the load spreads over several functions.
const MAX_ACCOUNTS = 10;

/**
 * Works on one batch that the API names or, each minute, on all that have work left. It never invokes itself, so
 * Lambda's loop detection has nothing to count: a later scheduled run goes on from where this one stops.
 */
export function senderHandler(
  setup: TransferSetup,
  service = openService(setup),
): (event: { batchId?: string }) => Promise<void> {
  return async ({ batchId }) => {
    const deadline = service.store.clock.now() + WORKING_MS;
    const batches: Batch[] = [];
    if (batchId) batches.push(await getBatch(service, undefined, batchId));
    else
      for await (const batch of listAll(service.state, { ...ACTIVE_BATCHES, oldestFirst: true }))
        batches.push(batch);

    const byAccount = new Map<string, Batch[]>();
    for (const batch of batches.filter(({ status }) => status === 'sending'))
      byAccount.set(batch.accountId, [...(byAccount.get(batch.accountId) ?? []), batch]);
    const accounts = byAccount.values();
    const sendAccounts = async (): Promise<void> => {
      for (const own of accounts) await sendInTurn(service, own, deadline).catch(report);
    };
    const errors: unknown[] = [];
    const report = (error: unknown): void => {
      logger.error('A batch was left for the next run', { error });
      errors.push(error);
    };
    await Promise.all([
      ...batches.map((batch) => cancelRows(service, batch, deadline).catch(report)),
      ...Array.from({ length: MAX_ACCOUNTS }, sendAccounts),
    ]);
    if (errors.length > 0) throw errors[0];
  };
}

async function sendInTurn(service: Service, batches: readonly Batch[], deadline: number): Promise<void> {
  const [first] = batches;
  if (!first) return;
  const turn = new Turn(service, first);
  try {
    for (const { id } of batches) {
      if (service.store.clock.now() >= deadline || !(await turn.hold())) return;
      await sendRows(service, await getBatch(service, undefined, id), turn, deadline);
    }
  } finally {
    await turn.end();
  }
}
