import type { Item } from '../store/write';

export const prefix = 'approval#';

/** Format 2 stored a request to run again, and no effect. One that is still pending can therefore not be approved. */
export function upgrade(item: Item): Item {
  const approval = item.approval as { request: { params: { id?: string } } } | undefined;
  if (!approval || 'objects' in approval) return item;
  const { id } = approval.request.params;
  const added = { effect: null, amount: null, objects: id ? [id] : [], tenant: null, obstacle: null };
  return { ...item, approval: { ...added, ...approval } };
}
