import { type Approval, Approvals } from '../controls/approvals';
import type { Service } from '../transfer/service';
import { effectOf, identityOf, kindOf } from './effects';
import { obstacleTo } from './obstacles';
import type { Shown } from './route';
import type * as schemas from './schemas/controls';

type ApprovalView = Shown<typeof schemas.Approval>;

export async function viewOfApproval(service: Service, approval: Approval): Promise<ApprovalView> {
  const { effect: stored, tenant, obstacle, ...shown } = approval;
  const effect = effectOf(approval);
  const similar = await similarTo(service, approval);
  return {
    ...shown,
    details: effect ? kindOf(effect).describe(effect).details : [],
    obstacle: obstacle?.cause ?? null,
    similar: similar.map(({ id, status, askedBy, createdAt, decidedAt }) => ({
      id,
      status,
      askedBy,
      createdAt,
      decidedAt,
    })),
  };
}

/** Also says whether a pending one could still be approved. That may ask a partner, so a list does not. */
export async function checkedViewOfApproval(service: Service, approval: Approval): Promise<ApprovalView> {
  const obstacle = approval.status === 'pending' ? await obstacleTo(service, approval) : approval.obstacle;
  return viewOfApproval(service, { ...approval, obstacle: obstacle ?? null });
}

export async function similarTo(service: Service, approval: Approval): Promise<Approval[]> {
  const effect = effectOf(approval);
  const same = effect ? await new Approvals(service).withSameEffect(identityOf(effect)) : [];
  return same.filter(({ id }) => id !== approval.id);
}
