import { type Deployed, waitUntil } from './deployed';
import type { InvocationLog } from './metering/invocations';

export interface PeakMemory {
  readonly functionsRun: number;
  readonly description: string;
  readonly peakMb: number;
}

/** Runs the functions that no paid or compensated transfer reaches. Call it before the bare saga has run. */
export async function runRareFunctions(deployed: Deployed): Promise<void> {
  const stuck = await deployed.send({ corridor: 'sandbox', simulate: 'recovery_down' });
  await deployed.endOf(stuck, 'FAILED');
  await waitUntil('a case', async () => (await deployed.client.transfers.get(stuck.id)).caseId);
  await deployed.invoke('wakes sagas that are due');
}

/** The largest of any process so far, once the API has also served its largest replies. */
export async function measureMemory(deployed: Deployed, log: InvocationLog): Promise<PeakMemory> {
  const { operator, descriptions } = deployed;
  await operator.transfers.list({ limit: 200 });
  await operator.ledger.journals({ limit: 200 });
  await operator.ledger.trialBalance();
  const ours = log
    .read()
    .map(({ functionName, peakMb }) => ({ description: descriptions.get(functionName) ?? '', peakMb }))
    .filter(({ description }) => !description.startsWith('bare:'));
  const largest = ours.reduce((most, each) => (each.peakMb > most.peakMb ? each : most));
  return { ...largest, functionsRun: new Set(ours.map(({ description }) => description)).size };
}
