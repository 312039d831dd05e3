import { derivedId, sha256 } from '../store/ids';
import { formatBankAmount, signedUnitsOf } from './bank-amount';
import type {
  DayPart,
  NumberedLine,
  Statement,
  StatementHeader,
  StatementLine,
  StatementSummary,
  WholeEntry,
} from './statement';

// Statements and lines are known by what they say, never by their bytes or their order.

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export function statementIdOf({
  account,
  currency,
  id,
  page,
}: Pick<StatementHeader, 'account' | 'currency' | 'id' | 'page'>): string {
  return derivedId('st', account, currency, id, `${page}`);
}

/** The id that format 1 gave the line in that statement. Its matches and cases are stored under it. */
export function formerLineId(statementId: string, line: NumberedLine): string {
  return derivedId('ln', statementId, basicContentOf(line), `${line.occurrence}`);
}

/** Splits a statement into what is registered and what is then matched. */
export function identify({ lines, flaws, sequence, ...header }: Statement): {
  summary: StatementSummary;
  lines: NumberedLine[];
} {
  const [occurrences, copies] = [new Map<string, number>(), new Map<string, number>()];
  const refCounts = new Map<string, number>();
  for (const line of lines)
    for (const ref of idsOf(line)) count(refCounts, `${line.direction}${line.kind} ${ref}`);
  const numbered = lines.map((line) => {
    const isUnique = (ref?: string): boolean => refCounts.get(`${line.direction}${line.kind} ${ref}`) === 1;
    return {
      ...line,
      occurrence: count(occurrences, basicContentOf(line)),
      copy: count(copies, fullContentOf(line, header.id)),
      uniqueRef: isUnique(line.bankRef) ? line.bankRef : undefined,
    };
  });
  const summary = { ...header, fingerprint: fingerprintOf(header, lines), edges: edgesOf(header, lines) };
  return { summary, lines: numbered };
}

/** A digest of the fields that format 1 knew. Stored ids depend on it. */
export function basicContentOf(line: StatementLine): string {
  return sha256(JSON.stringify(basicFieldsOf(line)));
}

function basicFieldsOf(line: StatementLine): unknown[] {
  const { direction, amount, currency, bookedOn, paymentRef, bankRef, references, returnReason } = line;
  return [direction, amount, currency, bookedOn, paymentRef, bankRef, references, returnReason];
}

/** A digest of all that every download of the entry should say alike. Stored keys depend on it. */
export function fullContentOf(line: StatementLine, statementName: string): string {
  const { bankRef, entryRef = '', otherRefs = [], notes, payer } = line;
  const isPosition =
    /^\d{0,6}$/.test(entryRef) || (statementName.length > 1 && entryRef.startsWith(statementName));
  // Versions before 08 have no place for a UETR.
  const refs = otherRefs.filter((ref) => !UUID.test(ref));
  const fields = [basicFieldsOf(line), bankRef || isPosition ? '' : entryRef, refs, notes, payer];
  return sha256(JSON.stringify(fields).normalize());
}

/** The entry that a line is part of, as a statement without its details shows it. */
export function asOneLine(line: StatementLine, { addsUp, ...whole }: WholeEntry): NumberedLine {
  const { entry, currency, bookedOn } = line;
  return { entry, currency, bookedOn, references: [], occurrence: 1, copy: 1, ...whole };
}

/** Of the lines as format 1 split them, so that a statement that it imported is known again. */
function fingerprintOf(header: StatementHeader, lines: readonly StatementLine[]): string {
  const counts = new Map<string, number>();
  for (const [index, line] of lines.entries()) {
    if (!line.partOf || line.partOf.addsUp) count(counts, basicContentOf(line));
    else if (lines[index - 1]?.entry !== line.entry)
      count(counts, basicContentOf(asOneLine(line, line.partOf)));
  }
  const contents = [...counts].map(([content, times]) => `${content}*${times}`).sort();
  return sha256(JSON.stringify([header.opening, header.closing, header.closedOn, contents]));
}

function edgesOf(header: StatementHeader, lines: readonly StatementLine[]): DayPart[] {
  const { opening, closing, currency, addsUp } = header;
  const nets = new Map<string, bigint>();
  for (const { bookedOn = '', direction, amount } of lines) {
    nets.set(
      bookedOn,
      (nets.get(bookedOn) ?? 0n) + signedUnitsOf(amount) * (direction === 'debit' ? -1n : 1n),
    );
  }
  if (!opening || !closing || !addsUp || nets.has('')) return [];
  let units = signedUnitsOf(opening);
  const parts = [...nets.keys()].sort().map((day) => {
    const from = formatBankAmount({ units, currency });
    units += nets.get(day) ?? 0n;
    return { day, from, to: formatBankAmount({ units, currency }) };
  });
  return parts.filter((_, index) => index === 0 || index === parts.length - 1);
}

function idsOf({ bankRef, otherRefs = [] }: StatementLine): Set<string> {
  return new Set([...(bankRef ? [bankRef] : []), ...otherRefs]);
}

function count(counts: Map<string, number>, key: string): number {
  const times = (counts.get(key) ?? 0) + 1;
  counts.set(key, times);
  return times;
}
