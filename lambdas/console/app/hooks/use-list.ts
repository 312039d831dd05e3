import { useState } from 'preact/hooks';
import type { Batch } from '../model/batches';
import { routeOf } from '../route';
import { useSession } from '../session';
import { type Load, useLoad } from './use-load';
import { type Task, useTask } from './use-task';

export interface List<Item> extends Load<Batch<Item>> {
  readonly more: Task & { readonly load: () => void };
}

const MAX_KEPT = 8;

interface Kept<Item> {
  /** How many batches have been asked for. */
  batches: number;
  value?: Batch<Item>;
}

/**
 * A list that grows on request. A refresh reads as many batches as are shown, so that no row is skipped, and
 * comes less often the more it has to read. The list is kept for a return to its page.
 */
export function useList<Item extends { id: string }>(
  key: string,
  readBatch: (cursor?: string) => Promise<Batch<Item>>,
  refreshMs?: number,
): List<Item> {
  const kept = useKept<Item>(key);
  const readAgain = async (): Promise<Batch<Item>> => {
    let value = await readBatch();
    for (let count = 1; count < kept.batches && value.cursor; count++)
      value = joined(value, await readBatch(value.cursor));
    return (kept.value = value);
  };
  const { error, reload } = useLoad(
    key,
    readAgain,
    ({ read }) => refreshMs && refreshMs * Math.max(1, read / 500),
  );
  const task = useTask();
  const loadMore = (): void =>
    task.run(async () => {
      const { value } = kept;
      if (!value) return;
      kept.value = joined(value, await readBatch(value.cursor));
      kept.batches++;
    });
  return { value: kept.value, error, reload, more: { ...task, load: loadMore } };
}

function useKept<Item>(key: string): Kept<Item> {
  const { lists } = useSession();
  const [section] = useState(() => routeOf(location.hash).section);
  const name = `${section}/${key}`;
  const kept = (lists.get(name) as Kept<Item> | undefined) ?? { batches: 1 };
  // A Map keeps its order, so its first entry is the one that was used longest ago.
  lists.delete(name);
  lists.set(name, kept);
  for (const old of [...lists.keys()].slice(0, -MAX_KEPT)) lists.delete(old);
  return kept;
}

function joined<Item extends { id: string }>(first: Batch<Item>, next: Batch<Item>): Batch<Item> {
  const ids = new Set(first.items.map(({ id }) => id));
  const unseen = next.items.filter(({ id }) => !ids.has(id));
  return { items: [...first.items, ...unseen], read: first.read + next.read, cursor: next.cursor };
}
