import { FORMAT_VERSION } from '../store/layout';
import type { Item } from '../store/write';
import * as keys from './004-keys.read';
import * as approvals from './005-approvals.read';
import * as auditEntries from './005-audit-entries.read';

interface Upgrade {
  /** Of the partition keys of the items that it is given. */
  readonly prefix: string;
  /** Pure. It knows an old shape by its fields, not by `v`, and returns any other item as it is. */
  readonly upgrade: (item: Item) => Item;
}

/** In the order of their numbers. */
const UPGRADES: readonly Upgrade[] = [keys, approvals, auditEntries];

/** The item in today's shape, whichever release stored it. */
export function upgrade(item: Item): Item {
  if (typeof item.v === 'number' && item.v > FORMAT_VERSION) {
    throw new Error(
      `An item has format ${item.v}, but this release reads up to ${FORMAT_VERSION}. Deploy the newer one.`,
    );
  }
  return UPGRADES.reduce(
    (current, each) => (String(item.pk).startsWith(each.prefix) ? each.upgrade(current) : current),
    item,
  );
}
