import {
  type Account,
  type Case,
  hasEnded,
  type Journal,
  type SandboxCounts,
  type Transfer,
  type TransferMoney,
} from 'counterpost/client';
import type { Session } from './session';

/** A transfer with all that is shown beside it. */
export interface TransferDetails {
  readonly transfer: Transfer;
  readonly journals: readonly Journal[];
  readonly money: TransferMoney;
  readonly account: Account;
  readonly openCase?: Case;
  /** Only in the sandbox. */
  readonly partners?: SandboxCounts;
}

const REFRESH_MS = { moving: 1_000, waiting: 5_000, ended: 15_000 };

export async function readDetails({ client, me }: Session, id: string): Promise<TransferDetails> {
  // The transfer is read first, so that the journals are never older than its status.
  const transfer = await client.transfers.get(id);
  const [journals, money, account, openCase, partners] = await Promise.all([
    client.transfers.journals(id),
    client.transfers.money(id),
    client.accounts.get(transfer.accountId),
    transfer.caseId ? client.cases.get(transfer.caseId) : undefined,
    me.mode === 'sandbox' ? client.sandbox.counts(id) : undefined,
  ]);
  return { transfer, journals, money, account, openCase, partners };
}

/** Even a transfer that has ended is read again, since it can be returned or get a case. */
export function refreshMsOf({ transfer }: TransferDetails): number {
  if (hasEnded(transfer)) return transfer.caseId ? REFRESH_MS.waiting : REFRESH_MS.ended;
  const hasJustMoved = Date.now() - Date.parse(transfer.timeline.at(-1)?.at ?? transfer.createdAt) < 60_000;
  return hasJustMoved && transfer.status !== 'compensation_failed' ? REFRESH_MS.moving : REFRESH_MS.waiting;
}

/** Changes whenever a preview may have. The transfer's version would also change with every poll of a partner. */
export function progressOf({ transfer, account }: TransferDetails): string {
  return JSON.stringify([transfer.status, transfer.caseId, transfer.steps, account.status, account.balance]);
}
