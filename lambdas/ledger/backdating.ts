// Totals and checkpoints go by the day of posting, so a checkpoint is never rewritten. A journal that takes effect
// on an earlier day is also noted here, and a reader counts it from that day until the day of its posting.
import type { Table } from '../store/table';
import type { Item, Key, Write } from '../store/write';
import { dayOf } from '../time/dates';
import { totalledAs } from './chart';
import { InvalidJournal, type Journal, netBy } from './journal';
import { LEDGER_KEYS } from './layout';
import { whileOpenWrite } from './month-lock';
import { netsIn } from './totals';

/** What the journals of one group that were posted on one day do to an earlier day. */
export interface Backdated {
  readonly postedOn: string;
  readonly effectiveOn: string;
  readonly group: string;
  /** Debits less credits, by the names in the trial balance. */
  readonly nets: ReadonlyMap<string, bigint>;
}

const PARTITION = `${LEDGER_KEYS.totals}backdated`;

/** Nothing, unless a journal takes effect before the day of its posting. Refuses with `month_locked`. */
export function backdatingWrites(
  state: Table,
  journals: readonly Journal[],
  postedAt: number,
  group: string,
): Write[] {
  const postedOn = dayOf(postedAt);
  const days = [...new Set(journals.map(({ effectiveOn }) => effectiveOn ?? postedOn))].sort();
  if (days.some((day) => day > postedOn))
    throw new InvalidJournal('a journal cannot take effect in the future');
  const earlier = days.filter((day) => day < postedOn);
  if (!earlier[0]) return [];
  const noteOf = (day: string): Write => {
    const entries = journals.flatMap((journal) => (journal.effectiveOn === day ? journal.entries : []));
    const nets = netBy(entries, ({ account }) => totalledAs(account));
    return state.add({ pk: PARTITION, sk: `${postedOn}#${day}#${group}` }, nets);
  };
  return [whileOpenWrite(state, earlier[0].slice(0, 7)), ...earlier.map(noteOf)];
}

/** Those posted on `day` or later. */
export async function backdatedSince(state: Table, day: string): Promise<Backdated[]> {
  const key = { expression: 'pk = :pk AND sk >= :day', values: { ':pk': PARTITION, ':day': day } };
  return (await state.query<Item & Key>({ key })).map((item) => {
    const [postedOn = '', effectiveOn = '', ...group] = item.sk.split('#');
    return { postedOn, effectiveOn, group: group.join('#'), nets: netsIn(item) };
  });
}
