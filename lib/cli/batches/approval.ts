import type { Approval, Batch, Counterpost } from '../../client';
import { CliError, EXIT } from '../../output/errors';

/** The batch's latest request for a second person, unless it was carried out. */
export async function openApprovalOf(client: Counterpost, { id }: Batch): Promise<Approval | undefined> {
  const [latest] = (await client.approvals.list({ object: id, limit: 1 })).data;
  if (latest?.status === 'approved') return undefined;
  // Only a read by its id says whether a pending one can still be approved.
  return latest?.status === 'pending' ? client.approvals.get(latest.id) : latest;
}

export function approvalInWords({ id, status, obstacle, decidedBy, note, expiresAt }: Approval): string {
  if (obstacle) return `${id} is void. ${obstacle}`;
  if (status === 'rejected') return `${decidedBy} rejected ${id}, noting "${note}".`;
  return status === 'expired'
    ? `Nobody approved ${id} by ${expiresAt}.`
    : `A second person must approve ${id} by ${expiresAt}.`;
}

/** Running a command again must not put a second request before the approver, nor a draft that they rejected. */
export function assertMayAsk(batch: Batch, approval?: Approval): void {
  if (!approval || approval.obstacle) return;
  const json = { approvalId: approval.id, batchId: batch.id };
  if (approval.status === 'pending')
    throw new CliError('approval_required', approvalInWords(approval), EXIT.awaitingApproval, { json });
  if (approval.status === 'rejected' && batch.status === 'draft') {
    const lines = [
      `Nothing was sent. To ask again, change the file, or first run: counterpost batches cancel ${batch.id}`,
    ];
    throw new CliError('approval_rejected', approvalInWords(approval), EXIT.failed, { lines, json });
  }
}
