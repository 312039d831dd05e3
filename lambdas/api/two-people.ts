// How a route asks for a second person. Once one approves, the route runs again with `approvedBy` set.
import type { Proposal } from '../controls/approvals';
import { type CountedAmount, dailyTotalWrites, describeThreshold } from '../controls/thresholds';
import type { UnitOfWork } from '../store/unit-of-work';
import type { Service } from '../transfer/service';

interface Asking {
  readonly service: Service;
  readonly actor: string;
  readonly tenant: string | undefined;
  readonly approvedBy?: string;
}

/** Called only if approval is needed. It should refuse what could not be carried out, as a dry run does. */
export type Propose = () => Proposal | Promise<Proposal>;

/** Nothing was written. The router holds the request for a second person. */
export class ApprovalNeeded extends Error {
  override readonly name = 'ApprovalNeeded';

  constructor(readonly propose: Propose) {
    super('The request needs approval.');
  }
}

/** Where the policy needs a second person, it returns only in a request that one has approved. */
export function requireApproval({ service, approvedBy }: Asking, propose: Propose): void {
  if (service.config.policy.needsSecondPerson && !approvedBy) throw new ApprovalNeeded(propose);
}

/** Counts the amount towards the caller's day in the first transaction of `effect`, or asks for approval. */
export function withinThreshold<Result>(
  { service, actor, tenant, approvedBy }: Asking,
  work: UnitOfWork,
  { propose, ...moved }: Pick<CountedAmount, 'kind' | 'amount'> & { readonly propose: Propose },
  effect: (work: UnitOfWork) => Promise<Result>,
): Promise<Result> {
  const { approvalThresholds } = service.config.policy;
  const counted = { ...moved, actor, tenant };
  const [write] = dailyTotalWrites(service, counted);
  if (approvalThresholds === 'unlimited' || !write || approvedBy) return effect(work);
  const withReason: Propose = async () => {
    const proposal = await propose();
    return { ...proposal, summary: `${proposal.summary} ${describeThreshold(approvalThresholds, counted)}` };
  };
  return effect({ ...work, count: { writes: () => [write], refusal: () => new ApprovalNeeded(withReason) } });
}
