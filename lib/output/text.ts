import { printable } from '../../lambdas/text/text';

export { count, oneLine, printable } from '../../lambdas/text/text';

/** JSON that parses to the same value and is safe to show. `JSON.stringify` leaves C1 codes as they are. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).split('\n').map(printable).join('\n');
}

/** Aligned columns. Those whose heading is in `right` hold numbers. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly string[])[],
  right: readonly string[] = [],
): string[] {
  const cells = [headings, ...rows].map((row) => row.map(printable));
  const widths = headings.map((_, at) =>
    cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
  );
  const pad = (cell: string, at: number): string =>
    right.includes(headings[at] ?? '') ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

/** Labels beside their values, leaving out those with none. */
export function fields(values: Readonly<Record<string, string | null | undefined>>): string[] {
  const given = Object.entries(values).filter(([, value]) => value);
  const width = Math.max(...given.map(([label]) => label.length));
  return given.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}

/** An ISO time to the second. */
export function moment(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}
