import { countRailFailure, countRailSuccess } from '../pricing/breaker';
import type { PricingService } from '../pricing/service';
import { stepOf } from '../saga/record';
import { logger } from '../telemetry/telemetry';
import type { TransferDeps } from './deps';
import type { FailureCode } from './failures';
import type { Transfer } from './terms';

/** A healthy rail also gives these codes, so the breaker counts them as neither failure nor success. */
const NOT_THE_RAILS_FAULT: readonly string[] = [
  'account_closed',
  'account_not_found',
  'account_blocked',
  'beneficiary_limit',
  'invalid_details',
  'invalid_amount',
  'cancelled',
] satisfies FailureCode[];

/** Called from the recall, which runs for every payout that was sent and not paid. */
export async function countFailedPayout(deps: TransferDeps, { record, terms }: Transfer): Promise<void> {
  const { id: transferId, failure } = record;
  if (!failure || NOT_THE_RAILS_FAULT.includes(failure.code)) return;
  await updateBreaker(deps, (service) =>
    countRailFailure(service, terms.rail, { transferId, at: failure.at }),
  );
}

/** An unclear answer stops the transfer with a case, and no recall. A payee's name that does not match is not the rail's fault. */
export async function countUnclearPayout(
  deps: TransferDeps,
  { record, terms }: Transfer,
  cause: string,
): Promise<void> {
  if (cause.startsWith('payee_')) return;
  const failure = { transferId: record.id, at: stepOf(record, 'payout').intentAt ?? record.updatedAt };
  await updateBreaker(deps, (service) => countRailFailure(service, terms.rail, failure));
}

export function countPaidPayout(deps: TransferDeps, { terms }: Transfer): Promise<void> {
  return updateBreaker(deps, (service) => countRailSuccess(service, terms.rail));
}

export function pricingOf({ config, sagas }: Pick<TransferDeps, 'config' | 'sagas'>): PricingService {
  return { config, store: sagas.store, state: sagas.table };
}

/** The breaker protects later transfers, so a failure to update it must not hold up this one. */
async function updateBreaker(
  deps: TransferDeps,
  tell: (service: PricingService) => Promise<void>,
): Promise<void> {
  try {
    await tell(pricingOf(deps));
  } catch (error) {
    logger.warn('The breaker missed a payout', { error });
  }
}
