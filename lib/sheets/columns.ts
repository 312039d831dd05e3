import {
  type GridRow,
  MAX_COLUMNS,
  MAX_TITLE_ROWS,
  quoted,
  STRUCK,
  textsOf,
  tooManyColumns,
  unreadable,
} from './grid';
import { currenciesIn } from './pay-run/currency-signs';

/** The columns that a command reads. */
export interface Layout {
  /** Each with the headings that stand for it where no column has its own name. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
  /** A file needs one column out of each list. */
  readonly required: readonly (readonly string[])[];
  /** What the rows are, for messages. @default 'payments' */
  readonly lists?: string;
}

/** What the user said about the file. */
export interface ColumnChoices {
  /** Headings, by the column that each stands for. */
  readonly column?: Readonly<Record<string, string>>;
  readonly ignoreColumn?: readonly string[];
}

export interface Header {
  readonly row: GridRow;
  readonly headings: readonly string[];
  /** The place of each column that is read. */
  readonly places: ReadonlyMap<string, number>;
}

const HEADINGS_OF_A_HEADER = 3;

/** "Net Pay (KES)", "Net Pay in KES" and "netPay" are one heading. What is left out is checked with the amounts. */
function headingKey(heading: string): string {
  const bare = heading.slice(0, 200).replace(/[([][^()[\]]*[)\]]/g, '');
  return spelling(bare.replace(/[ _](in )?[^ _]+$/i, (end) => (currenciesIn(end).length > 0 ? '' : end)));
}

export function spelling(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}\p{Sc}]/gu, '');
}

/** The first row that reads as a header or, so that the error can say what it lacks, the nearest to one. */
export function headerAmong(
  rows: readonly GridRow[],
  layout: Layout,
  choices: ColumnChoices,
): GridRow | undefined {
  const names = [...Object.entries(layout.columns).flat(2), ...Object.values(choices.column ?? {})];
  const known = new Set(names.map(headingKey));
  const counts = rows.map(
    (row) =>
      new Set(
        textsOf(row)
          .map(headingKey)
          .filter((key) => key && known.has(key)),
      ).size,
  );
  const withAtLeast = (least: number): GridRow | undefined =>
    rows[counts.findIndex((count) => count >= least)];
  return withAtLeast(HEADINGS_OF_A_HEADER) ?? withAtLeast(HEADINGS_OF_A_HEADER - 1);
}

export function findHeader(rows: readonly GridRow[], layout: Layout, choices: ColumnChoices): Header {
  const needs = `The header row needs ${layout.required.map((names) => names.join(' or ')).join(', ')}.`;
  const remedy = (column: string): string => `Name another heading with --column '${column}=Heading'.`;
  const row = headerAmong(rows, layout, choices);
  const first = layout.required[0]?.[0] ?? '';
  if (!row)
    throw unreadable(`No header row is in the first ${MAX_TITLE_ROWS} lines. ${needs} ${remedy(first)}`);
  if (row.cells.length > MAX_COLUMNS) throw tooManyColumns(row.line);
  const places = placesIn(row, layout, choices);
  const missing = layout.required.filter((names) => !names.some((name) => places.has(name)));
  if (missing.length > 0) {
    const names = missing.map((each) => each.join(' or ')).join(', ');
    throw unreadable(`Line ${row.line} has no column ${names}. ${needs} ${remedy(missing[0]?.[0] ?? '')}`);
  }
  const struck = [...places.values()].map((at) => row.cells[at]).find((cell) => cell?.flaw === STRUCK);
  if (struck) throw unreadable(`On line ${row.line}, the heading ${quoted(struck.text)} ${STRUCK}`);
  return { row, headings: textsOf(row), places };
}

function placesIn(row: GridRow, layout: Layout, choices: ColumnChoices): Map<string, number> {
  const headings = textsOf(row);
  const places = new Map<string, number>();
  const ignored = new Set(choices.ignoreColumn?.map(spelling));
  const matching = (names: readonly string[], keyOf: (heading: string) => string): number[] =>
    headings.flatMap((heading, at) => {
      const isFree = heading && !ignored.has(spelling(heading)) && ![...places.values()].includes(at);
      return isFree && names.some((name) => keyOf(name) === keyOf(heading)) ? [at] : [];
    });
  const place = (column: string, names: readonly string[]): void => {
    if (places.has(column)) return;
    const exact = matching(names, spelling);
    const [first, second] = exact.length > 0 ? exact : matching(names, headingKey);
    if (first === undefined) return;
    if (second === undefined) return void places.set(column, first);
    const [one = '', other = ''] = [headings[first], headings[second]];
    throw unreadable(
      spelling(one) === spelling(other)
        ? `Line ${row.line} has two columns called ${column}. Keep one.`
        : `On line ${row.line}, ${quoted(one)} and ${quoted(other)} could each be ${column}. Say which with --column '${column}=${one}'.`,
    );
  };

  const columns = Object.keys(layout.columns);
  for (const [given, heading] of Object.entries(choices.column ?? {})) {
    const column = columns.find((name) => spelling(name) === spelling(given));
    if (!column) throw unreadable(`--column names ${given}, but the columns are ${columns.join(', ')}.`);
    place(column, [heading]);
    if (!places.has(column)) {
      const found = headings.filter(Boolean).map(quoted).join(', ');
      throw unreadable(`Line ${row.line} has no heading ${quoted(heading)} for ${column}. It has ${found}.`);
    }
  }
  for (const column of columns) place(column, [column]);
  for (const [column, others] of Object.entries(layout.columns)) place(column, others);
  return places;
}
