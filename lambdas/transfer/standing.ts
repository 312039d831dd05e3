import { stale } from '../controls/stale';
import type { SagaRecord } from '../saga/record';

/** How far a transfer has come. Unlike the record's version, it stays the same through polls and replays. */
export function standingOf({ direction, ending, steps }: SagaRecord): string {
  const settled = Object.entries(steps)
    .filter(([, { outcome, undo }]) => outcome ?? undo)
    .map(([name, { outcome, undo, contradicted }]) => [name, outcome, undo, contradicted].join(':'));
  return [ending ?? direction, ...settled.sort()].join(' ');
}

export function assertStanding(record: SagaRecord, standing: string | undefined): void {
  if (standing !== undefined && standing !== standingOf(record)) throw stale('The transfer has moved on.');
}
