import type { Header } from '../columns';
import { type GridRow, quoted } from '../grid';

// Any text passes in these columns, so a cell that slid into one of them would not be noticed.
const FREE_TEXT = new Set([undefined, 'name', 'reference', 'purpose', 'source_of_funds', 'provider']);
const SIGN = String.raw`[\p{L}\p{Sc}. ]{0,5}`;
const WITHOUT_DECIMALS = new RegExp(String.raw`^${SIGN}\d+([. ']\d{3})*$`, 'u');
const NUMBER = new RegExp(String.raw`^\d[\d.,]{0,14} ?(\p{Sc}|[A-Z]{3})?$`, 'u');
const ONE_AMOUNT = new RegExp(String.raw`^${SIGN}(\d{1,3},\d{3}(\.\d+)?|[\d. ']+,\d{1,3})${SIGN}$`, 'u');

/**
 * Finds the rows whose cells may be under the wrong headings. A comma that was typed without quotes adds a
 * cell, and if the row's last cell was left out, the count still comes right.
 */
export function shiftFinder(
  { headings, places }: Header,
  rows: readonly GridRow[],
): (row: GridRow) => string | undefined {
  const columnAt = new Map([...places].map(([column, at]) => [at, column]));
  const firstHeading = headings.findIndex(Boolean);
  const at = places.get('amount') ?? 0;
  const pairOf = ({ cells }: GridRow): [string, string] => [cells[at]?.text ?? '', cells[at + 1]?.text ?? ''];

  const maySpill = (row: GridRow): boolean => {
    const [amount, next] = pairOf(row);
    if (!WITHOUT_DECIMALS.test(amount) || !NUMBER.test(next)) return false;
    if (![',', ', '].some((comma) => row.commaSeparated?.includes(amount + comma + next))) return false;
    // "March, 2026,100" puts the year in the amount's place, and the amount in the next.
    return ONE_AMOUNT.test(`${amount},${next}`) || (at > firstHeading && FREE_TEXT.has(columnAt.get(at - 1)));
  };
  const holdsNumbers =
    rows.every((row) => row.commaSeparated && NUMBER.test(pairOf(row)[1])) && !rows.every(maySpill);
  const isPinned = ({ cells }: GridRow): boolean =>
    cells.some((cell, place) => place > at && cell?.text && !FREE_TEXT.has(columnAt.get(place)));

  return (row) => {
    if (row.cells.some((cell, place) => place > firstHeading && !headings[place] && cell?.text))
      return 'It has more cells than the header. Give each column a heading or, in CSV, put a value that holds the separator in quotes.';
    if (row.commaSeparated === undefined || holdsNumbers || isPinned(row) || !maySpill(row)) return undefined;
    const [amount, next] = pairOf(row);
    return (
      `amount ${quoted(amount)} is followed by ${quoted(next)}, so a comma may have split a value in two. ` +
      `Put that value in quotes or, if the amount is ${amount}, put the amount in quotes.`
    );
  };
}
