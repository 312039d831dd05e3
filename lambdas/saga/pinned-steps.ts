import type { SagaDefinition } from './definition';
import { type SagaRecord, stepOf, type StepRecord, withStep } from './record';

/**
 * Marks as skipped each step that the saga did not start with, so that no rule needs to know of versions.
 * The marks have no time, which keeps them out of the timeline.
 */
export function withPinnedSteps({ steps }: SagaDefinition, record: SagaRecord): SagaRecord {
  const { definitionVersion: version = 1 } = record;
  const reached = steps.findLastIndex(({ name }) => {
    const { startedAt, outcomeAt } = stepOf(record, name);
    return (startedAt ?? outcomeAt) !== undefined;
  });
  return steps.reduce((pinned, { name, since = 1, until = Infinity }, index) => {
    // A step that was added without `since` would otherwise strand every saga that is already past it.
    const isNotItsOwn = version < since || version >= until || index < reached;
    return isNotItsOwn && !record.steps[name] ? withStep(pinned, name, { outcome: 'skipped' }) : pinned;
  }, record);
}

/** Whether `withPinnedSteps` marked it. */
export function isLeftOut({ outcome, outcomeAt }: StepRecord): boolean {
  return outcome === 'skipped' && outcomeAt === undefined;
}
