import { METRICS } from '../telemetry/names';
import { isDryRun, logger, recordMetric } from '../telemetry/telemetry';
import type { SagaDefinition } from './definition';
import { type Ending, type SagaRecord, statusOf, stepOf } from './record';

/** A change that somebody outside the saga should hear of. */
export type Notice =
  | { readonly kind: 'step_compensated' | 'step_followed_up'; readonly step: string }
  | { readonly kind: Ending | 'compensation_failed'; readonly step?: undefined };

/** Derived from the change itself, so that no path can make the change and forget the notice. */
export function noticesOf(saga: SagaDefinition, before: SagaRecord, after: SagaRecord): Notice[] {
  const notices = saga.steps.flatMap(({ kind, name }): Notice[] => {
    const { undo } = stepOf(after, name);
    if (kind !== 'compensatable' || !undo || undo === 'voided' || stepOf(before, name).undo) return [];
    return [{ kind: undo === 'followed_up' ? 'step_followed_up' : 'step_compensated', step: name }];
  });
  const status = statusOf(after);
  const isNews = status !== statusOf(before) && status !== 'processing' && status !== 'compensating';
  return isNews ? [...notices, { kind: status }] : notices;
}

export function report(sagaId: string, { kind, step }: Notice): void {
  if (isDryRun()) return;
  logger.info(kind, { sagaId, step });
  if (step) recordMetric(METRICS.compensated, 1, { step });
  else if (kind !== 'compensation_failed') recordMetric(METRICS.sagaEnded, 1, { status: kind });
}
