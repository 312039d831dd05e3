// Every request reads its API key. With format 3 on each key, an older release that is deployed again refuses
// every request, and today's API learns to stamp what it writes.
import { EXISTS, type Key } from '../store/write';
import type { MigratedTables } from './rewrite';

export { prefix } from './004-keys.read';
export const number = 4;
export const table = 'state';
export const oldCodeSeconds = 28;

export async function rewrite(key: Key, { store, state }: MigratedTables): Promise<void> {
  await store.commit(() => [state.update(key, { expression: 'SET v = :v', values: { ':v': 3 } }, EXISTS)]);
}
