import { describeMoney, formatMoney, parseAmount } from '../../../lambdas/money/amount';
import { NO_RESULT } from '../grid';
import { BadCell, type DecimalMark, readAmount, type RowProblem, RowReader } from './cells';
import type { SheetRow } from './sheet';

export interface AmountOptions {
  readonly amountsIn: string;
  readonly decimal?: DecimalMark;
}

/** `stored` adds the workbook's unrounded numbers, as its own SUM does. It is compared, and never paid. */
interface Sum {
  readonly shownMinor: bigint;
  readonly stored: number;
}

const NOTHING: Sum = { shownMinor: 0n, stored: 0 };

/**
 * A total that does not add up shows that a row was lost or misread. Each must be the sum of all payments
 * above it, or of those since the total before. `amounts` holds the payments' by their lines.
 */
export function checkTotals(
  rows: readonly SheetRow[],
  totals: ReadonlySet<SheetRow>,
  amounts: ReadonlyMap<number, string>,
  { amountsIn: currency, decimal }: AmountOptions,
): { problems: RowProblem[]; notes: RowProblem[] } {
  const [problems, notes]: [RowProblem[], RowProblem[]] = [[], []];
  const inWords = ({ shownMinor }: Sum): string =>
    describeMoney(formatMoney({ amountMinor: shownMinor, currency }));
  let [all, section] = [NOTHING, NOTHING];
  for (const row of rows) {
    const amount = amounts.get(row.line);
    const { text, number, flaw } = row.cell('amount');
    if (amount !== undefined) {
      const add = ({ shownMinor, stored }: Sum): Sum => ({
        shownMinor: shownMinor + parseAmount(amount, currency),
        stored: stored + (number ?? Number(amount)),
      });
      [all, section] = [add(all), add(section)];
    }
    if (!totals.has(row)) continue;
    const sums = [all, section];
    section = NOTHING;
    if (flaw === NO_RESULT) continue;
    const unrounded = sums.find(({ stored }) => stored.toPrecision(12) === number?.toPrecision(12));
    if (unrounded) {
      if (Number(formatMoney({ amountMinor: unrounded.shownMinor, currency }).amount) !== number)
        notes.push({
          line: row.line,
          message: `The total ${text} adds up unrounded numbers. The rows are paid as they are shown, ${inWords(unrounded)} in all.`,
        });
      continue;
    }
    new RowReader(row, problems).optional('amount', (cell) => {
      const totalMinor = parseAmount(readAmount(cell, currency, decimal), currency);
      if (!sums.some(({ shownMinor }) => shownMinor === totalMinor))
        throw new BadCell(
          `looks like a total, but the rows above come to ${inWords(all)}. Mend it, or delete the row.`,
        );
    });
  }
  return { problems, notes };
}
