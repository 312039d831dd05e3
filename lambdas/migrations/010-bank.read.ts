import type { Table } from '../store/table';
import { readStatus } from './status';

export const number = 10;
export const JOURNALS_NUMBER = 11;

/** Whether all that earlier releases imported is known as entries and links. Until then no file is read. */
export async function hasBankEntries(state: Table): Promise<boolean> {
  const { done } = (await readStatus(state)) ?? {};
  return [number, JOURNALS_NUMBER].every((each) => done?.has(each));
}
