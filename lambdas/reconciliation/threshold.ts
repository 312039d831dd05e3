import { type CountedAmount, dailyTotalWrites, describeThreshold } from '../controls/thresholds';
import { withFirstCommit } from '../store/first-commit';
import { Refusal } from '../store/request';
import type { Service } from '../transfer/service';

const OVER_THRESHOLD = 'over_threshold';

/**
 * The API takes a statement's lines on trust, so what they book counts towards the importer's day, in the first
 * transaction of `effect`. Past the threshold nothing is booked, and the line gets a case.
 */
export function countedForImporter<Result>(
  service: Service,
  counted: CountedAmount,
  effect: () => Promise<Result>,
): Promise<Result> {
  const { approvalThresholds } = service.config.policy;
  const [write] = counted.amount.amountMinor > 0n ? dailyTotalWrites(service, counted) : [];
  if (approvalThresholds === 'unlimited' || !write) return effect();
  const refusal = (): Refusal =>
    new Refusal('conflict', OVER_THRESHOLD, describeThreshold(approvalThresholds, counted));
  return withFirstCommit({ write: () => write, refusal }, effect);
}

export function isOverThreshold(error: unknown): error is Refusal {
  return error instanceof Refusal && error.code === OVER_THRESHOLD;
}
