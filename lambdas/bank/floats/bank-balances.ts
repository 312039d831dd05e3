import type { StatementGap } from '../../cases/bank-reasons';
import { currencyOf } from '../../ledger/chart';
import type { Currency } from '../../money/currency';
import { signedUnitsOf } from '../formats/amount';
import { inPartition, type Table } from '../../store/table';
import type { Write } from '../../store/write';
import { addDays } from '../../time/dates';
import { BANK_KEYS } from '../layout';

/** What one imported statement says of its account's balance. */
export interface BankBalances {
  readonly statementId: string;
  /** It outranks uploads. */
  readonly isFromBank?: true;
  /** The bank's id for it. */
  readonly name: string;
  /** Each format has its own running numbers. @default 'camt' */
  readonly format?: string;
  readonly sequence?: number;
  readonly opening?: string;
  readonly closing: string;
  readonly closedOn: string;
  /** Each day that has entries, oldest first. */
  readonly days: readonly { readonly day: string; readonly balance: string; readonly lines: number }[];
  /** Its first entry's direction and amount. */
  readonly firstLine?: string;
  readonly registeredAt: string;
}

export interface BankAccount {
  readonly name: string;
  readonly statements: readonly BankBalances[];
}

// Over a year of daily statements. An older gap is no longer looked for.
const MAX_STATEMENTS = 400;
/** Uploads take over from an inbox that has had no statement for this long. */
const SILENT_DAYS = 7;

export function bankBalancesWrite(
  state: Table,
  name: string,
  currency: Currency,
  balances: BankBalances,
): Write {
  return state.put({
    pk: partitionOf(name, currency),
    sk: `${balances.closedOn}#${balances.statementId}`,
    ...balances,
  });
}

export async function readBankAccount(state: Table, name: string, float: string): Promise<BankAccount> {
  const key = inPartition(partitionOf(name, currencyOf(float)));
  return {
    name,
    statements: await state.query<BankBalances>({ key, descending: true, limit: MAX_STATEMENTS }),
  };
}

/** The last day, up to `today`, that the statements of every account reach. */
export function lastCommonDay(accounts: readonly BankAccount[], today: string): string | undefined {
  const reached = accounts.map(({ statements }) => {
    const past = statements.filter(({ closedOn }) => closedOn <= today);
    // Otherwise an upload could always stay a day ahead of the statement that would show it false.
    const banks = past.find((each) => each.isFromBank && each.closedOn >= addDays(today, -SILENT_DAYS));
    return (banks ?? past[0])?.closedOn;
  });
  return reached.includes(undefined) ? undefined : reached.sort()[0];
}

/** The balance at the end of a day, if the statements prove it. */
export function balanceOn({ statements }: BankAccount, day: string): string | undefined {
  const banks = statements.filter(({ isFromBank }) => isFromBank);
  return balanceIn(banks, day) ?? balanceIn(statements, day);
}

function balanceIn(statements: readonly BankBalances[], day: string): string | undefined {
  const newestFirst = statements.toSorted((a, b) => b.registeredAt.localeCompare(a.registeredAt));
  const covering = newestFirst.find((each) => firstDayOf(each) <= day && day < each.closedOn);
  if (covering) return covering.days.findLast((each) => each.day <= day)?.balance;

  // Of several that close on the day, such as its pages or its halves, take the one that no other continues.
  const closing = newestFirst.filter(({ closedOn }) => closedOn === day);
  const ends = closing.filter((each) => !closing.some((next) => next !== each && continues(next, each)));
  const linesOf = ({ days }: BankBalances): number => days.find((each) => each.day === day)?.lines ?? 0;
  const [last] = ends.length > 0 ? ends.sort((a, b) => linesOf(b) - linesOf(a)) : closing;
  if (last) return last.closing;

  // Many banks send nothing for a day without entries.
  const before = statements.find(({ closedOn }) => closedOn < day);
  const next = statements.filter(({ closedOn }) => closedOn > day).sort(inOrder)[0];
  const lastOnes = statements.filter(({ closedOn }) => closedOn === before?.closedOn);
  return lastOnes.find(({ closing }) => isSame(closing, next?.opening))?.closing;
}

/** Where statements are missing, among those that begin by `day`. */
export function gapsIn({ name, statements }: BankAccount, day: string): StatementGap[] {
  const numbers = new Set(statements.map(({ sequence }) => sequence));
  const gaps: StatementGap[] = [];
  let reach: BankBalances | undefined;
  for (const next of statements.filter((each) => firstDayOf(each) <= day).sort(inOrder)) {
    if (reach && isApart(reach, next, statements, numbers)) {
      const [afterDay, beforeDay] = [reach.closedOn, firstDayOf(next)];
      gaps.push({ bankAccount: name, after: reach.name, afterDay, before: next.name, beforeDay });
    }
    if (!reach || next.closedOn >= reach.closedOn) reach = next;
  }
  return gaps;
}

function isApart(
  reach: BankBalances,
  next: BankBalances,
  all: readonly BankBalances[],
  numbers: ReadonlySet<number | undefined>,
): boolean {
  const first = firstDayOf(next);
  // A missing part of one day is left over in that day's balance.
  if (first <= reach.closedOn) return false;
  const others = all.filter((each) => each !== next);
  const before = others.filter(({ closedOn }) => closedOn === reach.closedOn);
  const starts = [next, ...others.filter((each) => firstDayOf(each) === first)];
  const joins = starts.some(
    ({ opening }) => !opening || before.some(({ closing }) => isSame(closing, opening)),
  );
  // A statement whose entries net to nothing leaves no trace in the balances.
  const { sequence = Infinity } = reach;
  const skips =
    (next.format ?? 'camt') === (reach.format ?? 'camt') &&
    (next.sequence ?? 0) > sequence + 1 &&
    !numbers.has(sequence + 1);
  return !joins || (skips && first > addDays(reach.closedOn, 1));
}

function continues(next: BankBalances, earlier: BankBalances): boolean {
  // One that nets to nothing ends where it began, so its own beginning would seem to continue it.
  const startsAlike =
    next.firstLine && next.firstLine === earlier.firstLine && isSame(next.opening, earlier.opening);
  return (
    !startsAlike &&
    next.days.length > 0 &&
    firstDayOf(next) === earlier.closedOn &&
    isSame(next.opening, earlier.closing)
  );
}

export function firstDayOf({ days, closedOn }: BankBalances): string {
  return days[0] && days[0].day < closedOn ? days[0].day : closedOn;
}

/** Within a day, a statement comes before the one that continues it. */
function inOrder(a: BankBalances, b: BankBalances): number {
  return (
    firstDayOf(a).localeCompare(firstDayOf(b)) ||
    Number(continues(a, b)) - Number(continues(b, a)) ||
    a.closedOn.localeCompare(b.closedOn) ||
    (a.sequence ?? 0) - (b.sequence ?? 0)
  );
}

function isSame(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && signedUnitsOf(a) === signedUnitsOf(b);
}

function partitionOf(name: string, currency: Currency): string {
  return `${BANK_KEYS.balance}${name}#${currency}`;
}
