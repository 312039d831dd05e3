import type { Table } from '../store/table';
import type { Key } from '../store/write';
import { PRICING_KEYS } from './layout';

export interface CorridorSwitch extends Key {
  readonly paused: boolean;
  readonly actor: string;
  readonly at: string;
}

export function switchKey(corridorId: string): Key {
  return { pk: PRICING_KEYS.market, sk: `corridor#${corridorId}` };
}

export async function isPaused(state: Table, corridorId: string): Promise<boolean> {
  return (await state.get<CorridorSwitch>(switchKey(corridorId)))?.paused ?? false;
}
