import type { Table } from '../store/table';
import { isMigrated } from './status';

export const number = 3;

/** Whether the index by day holds every journal. Until then, listings scan and no day is sealed. */
export function hasJournalsByDay(state: Table): Promise<boolean> {
  return isMigrated(state, number);
}
