import { type CountedAmount, countAgainstThreshold } from '../controls/thresholds';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import type { Service } from '../transfer/service';

const OVER_THRESHOLD = 'over_threshold';

/**
 * The API takes a statement's lines on trust, so what they book counts towards the importer's threshold. Past it
 * nothing is booked, and the line gets a case.
 */
export async function countedForImporter(service: Service, counted: CountedAmount): Promise<UnitOfWork> {
  const refusal = (reason: string): Refusal => new Refusal('conflict', OVER_THRESHOLD, reason);
  return { count: await countAgainstThreshold(service, counted, refusal) };
}

export function isOverThreshold(error: unknown): error is Refusal {
  return error instanceof Refusal && error.code === OVER_THRESHOLD;
}
