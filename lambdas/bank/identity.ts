import { derivedId, sha256 } from '../store/ids';
import { accountsQuotedBy } from './candidates';
import type { ReadStatement, StatementLine } from './formats/port';

// Files of any kind may each show the same entry. Among those of one account, day and amount, a line is taken for
// a stored entry unless something tells them apart: a line wrongly taken for another is left over in the day's
// balance, while one wrongly taken for new could be deposited twice.

/** How one file showed an entry. Every reference and text is a short digest. */
export interface View {
  /** The page that showed it. */
  readonly source: string;
  readonly format: string;
  readonly kind: string;
  /** What that page shares with the others of its statement. */
  readonly statement: string;
  readonly page: number;
  readonly bankRefs: readonly string[];
  readonly paymentRef?: string;
  /** The reference is too long for a format to have cut it or a payer to have chanced on it. */
  readonly isLongRef?: true;
  /** The accounts whose funding references it quotes. */
  readonly funded?: string;
  readonly text?: string;
  /** Of a credit that has no text: the bank's own words, which are then all that says whose it is. */
  readonly note?: string;
  readonly payer?: string;
  /** Its other ids and notes. */
  readonly rest?: string;
  /** The total of an entry whose payments the file lists one by one. */
  readonly isSum?: true;
}

export interface Seen {
  readonly id: string;
  readonly views: readonly View[];
  /** The bank's own channel has shown it, so no upload's view is kept. */
  readonly isFromBank?: true;
}

export interface Identified {
  readonly id: string;
  readonly known?: Seen;
  /** For a new one: a stored entry that it may repeat all the same. */
  readonly resembles?: string;
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const LONG_REFERENCE = 20;

/** Of letters and digits of ASCII only, which no channel's character set alters. */
export function digestOf(text = ''): string | undefined {
  const plain = text
    .normalize()
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, '');
  return plain ? shortened(sha256(plain)) : undefined;
}

export function shortened(digest: string): string {
  return digest.slice(0, 8);
}

export function viewOf(line: StatementLine, { format, kind, id, page }: ReadStatement, source: string): View {
  const { bankRef, partOf, paymentRef = '', entryRef = '', otherRefs = [], notes = [] } = line;
  const isPosition = /^\d{0,6}$/.test(entryRef) || (id.length > 1 && entryRef.startsWith(id));
  // Versions before 08 have no place for a UETR.
  const rest = [
    bankRef || isPosition ? '' : entryRef,
    ...otherRefs.filter((ref) => !UUID.test(ref)),
    ...notes,
  ];
  return {
    ...{ source, format, kind, page, statement: id },
    bankRefs: [bankRef, partOf?.amount === line.amount ? partOf.bankRef : ''].flatMap(
      (ref) => digestOf(ref) ?? [],
    ),
    paymentRef: digestOf(paymentRef),
    isLongRef: paymentRef.length >= LONG_REFERENCE || undefined,
    funded: digestOf(accountsQuotedBy(line).sort().join()),
    text: digestOf(line.references.join('')),
    note: line.direction === 'credit' && line.references.length === 0 ? digestOf(notes.join('')) : undefined,
    payer: digestOf(line.payer),
    rest: digestOf(rest.join('')),
  };
}

/** The surest agreement first. Lines that agree in nothing are paired last, by count. */
const AGREEMENTS: readonly ((view: View) => string | undefined)[] = [
  ({ bankRefs, paymentRef, funded, text, payer, rest }) =>
    JSON.stringify([bankRefs, paymentRef, funded, text, payer, rest]),
  ({ paymentRef }) => paymentRef,
  ({ bankRefs, note, text = note, payer }) => text && JSON.stringify([bankRefs.at(-1), text, payer]),
  ({ bankRefs, funded }) => bankRefs[0] && funded && bankRefs[0] + funded,
  ({ funded, text }) => funded && text && funded + text,
  ({ funded }) => funded,
  ({ bankRefs }) => bankRefs.at(-1),
  ({ note, text = note }) => text,
  ({ payer }) => payer,
  () => 'any',
];

/** Pairs one page's lines with the stored entries of their group. `apart` are the pages of other parts of the day. */
export function identify(
  group: string,
  lines: readonly View[],
  stored: readonly Seen[],
  apart: ReadonlySet<string>,
): Identified[] {
  const copies = new Map<string, number>();
  const ids = lines.map((view) => {
    const content = JSON.stringify(view);
    copies.set(content, (copies.get(content) ?? 0) + 1);
    return derivedId('be', group, content, `${copies.get(content)}`);
  });
  const free = new Map(stored.map((seen) => [seen.id, seen]));
  const take = (seen?: Seen): Seen | undefined => (seen && free.delete(seen.id) ? seen : undefined);
  const paired = ids.map((id) => take(free.get(id)));
  const isElsewhere = (line: View, { views }: Seen): boolean =>
    views.some((view) => apart.has(view.source) || (isOfOneStatement(line, view) && view.page !== line.page));

  for (const keyOf of AGREEMENTS) {
    const byKey = new Map<string | undefined, Set<Seen>>();
    for (const seen of free.values())
      for (const key of seen.views.map(keyOf))
        if (key) byKey.set(key, (byKey.get(key) ?? new Set<Seen>()).add(seen));
    for (const [at, line] of lines.entries()) {
      const alike = paired[at] ? undefined : byKey.get(keyOf(line));
      for (const seen of alike ?? []) {
        if (!free.has(seen.id)) alike?.delete(seen);
        else if (
          !isElsewhere(line, seen) &&
          !seen.views.some((view) => differ(line, view)) &&
          (paired[at] = take(seen))
        )
          break;
      }
    }
  }
  const left = [...free.values()];
  return lines.map((line, at) => {
    const known = paired[at];
    if (known) return { id: known.id, known };
    const like = left.find(
      (seen) => !isElsewhere(line, seen) && seen.views.some((view) => resemble(line, view)),
    );
    return { id: ids[at] ?? '', resembles: like?.id };
  });
}

function isOfOneStatement(a: View, b: View): boolean {
  return a.statement === b.statement && a.kind === b.kind && a.format === b.format;
}

function differ(a: View, b: View): boolean {
  const inField = (name: keyof View): boolean =>
    a[name] !== undefined && b[name] !== undefined && a[name] !== b[name];
  if (inField('funded') && !(a.text && a.text === b.text)) return true;
  if (a.isSum !== b.isSum && (a.funded ?? a.payer ?? b.funded ?? b.payer)) return true;
  // Formats cut and rearrange references and texts, each in its own way.
  if (a.format !== b.format) return inField('paymentRef') && Boolean(a.isLongRef && b.isLongRef);
  if (inField('paymentRef') && a.isSum === b.isSum) return true;
  if (shareBankRef(a, b))
    return (inField('text') || inField('note')) && !(a.paymentRef && b.paymentRef) && !(a.funded && b.funded);
  const bothHaveRefs = a.bankRefs.length > 0 && b.bankRefs.length > 0;
  return bothHaveRefs || inField('text') || inField('payer') || (a.kind === b.kind && inField('rest'));
}

/** A bank may reword an entry, or give it another reference in the statement than in the report. */
function resemble(a: View, b: View): boolean {
  if (a.paymentRef && b.paymentRef && a.paymentRef !== b.paymentRef) return false;
  if (a.funded && b.funded && a.funded !== b.funded) return false;
  return shareBankRef(a, b)
    ? (a.kind === 'statement' && b.kind === 'statement') || Boolean(a.note && b.note)
    : a.kind !== b.kind && a.funded !== undefined && a.funded === b.funded;
}

function shareBankRef(a: View, b: View): boolean {
  return a.bankRefs.some((ref) => b.bankRefs.includes(ref));
}
