import type { Case, SandboxCounts } from 'counterpost/client';
import type { Story } from './model/effects';
import { isUnderWay } from './model/steps';
import type { Session } from './session';

export interface FullStory extends Story {
  readonly openCase?: Case;
  /** Only in the sandbox. */
  readonly partners?: SandboxCounts;
}

export async function readStory({ client, me }: Session, id: string): Promise<FullStory> {
  // The transfer is read first, so that the journals are never older than its status.
  const transfer = await client.transfers.get(id);
  const [journals, openCase, partners] = await Promise.all([
    client.transfers.journals(id),
    transfer.caseId ? client.cases.get(transfer.caseId) : undefined,
    me.mode === 'sandbox' ? client.sandbox.counts(id) : undefined,
  ]);
  return { transfer, journals, openCase, partners };
}

/** Quickly while it moves, and slowly while it waits for a bank or a person. */
export function refreshMsOf({ transfer }: Story): number | undefined {
  if (!isUnderWay(transfer)) return transfer.caseId ? 5_000 : undefined;
  return Date.now() - Date.parse(transfer.updatedAt) < 60_000 ? 700 : 5_000;
}
