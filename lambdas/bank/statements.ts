import type { BankFinding } from '../cases/bank-reasons';
import { enqueueWrite } from '../jobs/job';
import { derivedId, sha256 } from '../store/ids';
import { Refusal } from '../store/request';
import { inPartition } from '../store/table';
import { attributeIs, IS_NEW, type Key, type Write } from '../store/write';
import { dayOf, isoTime, type Period } from '../time/dates';
import { ledgerAccountOf } from './accounts';
import { byItself, caseIdOf, caseWrites, closeWrites, findCase } from './cases';
import { bankAccountKey, READ_JOB } from './definition';
import type { Service } from '../transfer/service';
import { outranksUploads } from './entries';
import type { BankFile } from './files';
import { bankBalancesWrite } from './floats/bank-balances';
import { formatBankAmount, signedUnitsOf } from './formats/amount';
import type { ReadStatement, StatementLine } from './formats/port';
import { BANK_KEYS } from './layout';

/** A page whose every line has its day. */
export type DatedStatement = Omit<ReadStatement, 'lines'> & { readonly lines: readonly DatedLine[] };
export type DatedLine = StatementLine & { readonly bookedOn: string; readonly isDayGuessed?: true };

export interface Admission {
  /** Names this content of this page. */
  readonly source: string;
  readonly isNew: boolean;
  /** It outranks uploads. */
  readonly isFromBank?: true;
  /** False if none of its entries may be stored. */
  readonly isTaken: boolean;
  /** Why its new entries may book nothing by themselves. */
  readonly doubt?: string;
  readonly breaks: readonly { readonly reason: string; readonly caseId: string }[];
}

interface StoredPage
  extends Key, Pick<ReadStatement, 'page' | 'isLastPage' | 'opening' | 'closing' | 'closedOn' | 'net'> {
  /** One for each content that the bank has sent for it. The figures are the last one's. */
  readonly sources: readonly string[];
  readonly days: readonly DayNet[];
  readonly firstLine?: string;
  readonly fileId: string;
  /** `held`: it lacks a balance, so only all the pages together can show that it adds up. */
  readonly status: 'held' | 'reading' | 'read';
}

interface DayNet {
  readonly day: string;
  readonly net: string;
  readonly lines: number;
}

/** A page's entries of one day, by the balance before and after them. */
interface DayPart extends Key, Pick<Admission, 'isFromBank'> {
  readonly from: string;
  readonly to: string;
}

/** A page that came before the others of its statement, by its first day. */
interface EarlyPage extends Key {
  readonly key: Key;
  readonly name: string;
  readonly account: string;
}

const EARLY_PAGES = `${BANK_KEYS.statement}early`;
const MAX_DAYS = 366;
export const STATEMENT_DIFFERS = 'statement_differs';

/** Throws if an upload has other content than a statement that is known under its id and day. */
export async function assertNotRevised(service: Service, statement: DatedStatement): Promise<void> {
  const known =
    statement.kind === 'statement' ? await service.state.get<StoredPage>(keyOf(statement)) : undefined;
  if (!known || known.sources.includes(sourceOf(statement))) return;
  throw new Refusal(
    'conflict',
    STATEMENT_DIFFERS,
    `A different statement was imported as ${statement.id} (net ${known.net}; this one has ${statement.net}). ` +
      'If the bank corrected it, or sends several a day under one id, import it as revised (--revised).',
  );
}

/** Decides whether a page's entries may be stored, and opens or closes the cases about the page as a whole. */
export async function admit(service: Service, statement: DatedStatement, file: BankFile): Promise<Admission> {
  const { state, store, config } = service;
  const { kind, account, currency, page, isLastPage, opening, closing, closedOn, net } = statement;
  const [key, source] = [keyOf(statement), sourceOf(statement)];
  const stored = kind === 'statement' ? await state.query<StoredPage>({ key: inPartition(key.pk) }) : [];
  const known = stored.find(({ sk }) => sk === key.sk);
  const sources = [...new Set([...(known?.sources ?? []), source])];
  const days = netsByDay(statement.lines.filter((line) => line.currency === currency));
  const own = {
    ...key,
    page,
    isLastPage,
    opening,
    closing,
    closedOn,
    net,
    sources,
    days,
    firstLine: statement.lines[0] && `${statement.lines[0].direction} ${statement.lines[0].amount}`,
    fileId: file.id,
    status: 'reading',
  } as const;

  const hasBalances = opening !== undefined && closing !== undefined;
  const isPaged = kind === 'statement' && (page > 1 || !isLastPage);
  const pages = isPaged && !hasBalances ? allPagesWith(own, stored) : undefined;
  const figures = pages ? totalOf(pages, currency) : { opening, net, closing };
  const isHeld = isPaged && !hasBalances && !pages;
  const expectedClosing =
    figures.opening &&
    formatBankAmount({ currency, units: signedUnitsOf(figures.opening) + signedUnitsOf(figures.net) });
  const addsUp = pages
    ? expectedClosing === figures.closing
    : statement.addsUp || isHeld || (kind !== 'statement' && !hasBalances);
  const isOurs = ledgerAccountOf(config.bankAccounts ?? {}, account, currency) !== undefined;
  const isTaken = isOurs && !isHeld && (addsUp || file.revised);
  const isRevision = sources.indexOf(source) > 0;

  const details = {
    fileId: file.id,
    statement: statement.id,
    account,
    page,
    currency,
    ...figures,
    expectedClosing,
    bookedOn: closedOn,
  };
  const checks = [
    ['unknown_account', !isOurs, key.pk + key.sk],
    ['statement_imbalance', isOurs && !addsUp && !isTaken, key.pk + key.sk],
    ['statement_revised', isTaken && isRevision, source],
  ] as const;
  const writes: Write[] = [];
  const breaks = [];
  for (const [reason, isFound, subject] of checks) {
    const caseId = caseIdOf(`${subject}:${reason}`);
    const itsCase = await findCase(service, caseId);
    if (isFound) breaks.push({ reason, caseId, isClosed: itsCase?.status === 'closed' });
    if (isFound && !itsCase) writes.push(...caseWrites(service, caseId, { reason, details } as BankFinding));
    if (!isFound && isTaken)
      writes.push(...closeWrites(service, itsCase, byItself(`It was read from ${file.id}.`)));
  }
  // A write that lands late must not put a page that has been read back under way.
  const isAsRead = known
    ? attributeIs(
        known.status === 'held' ? 'status' : 'sources',
        known.status === 'held' ? 'held' : known.sources,
      )
    : IS_NEW;
  const isNewPage = kind === 'statement' && !known?.sources.includes(source);
  if ((isTaken || (isOurs && isHeld)) && (isNewPage || known?.status === 'held'))
    writes.push(state.put<StoredPage>({ ...own, status: isHeld ? 'held' : 'reading' }, isAsRead));
  const isNew = writes.length > 0;
  const isFromBank = outranksUploads(config, file.origin) || undefined;
  if (isTaken && statement.addsUp)
    writes.push(...dayPartWrites(service, statement, { source, isFromBank }, days));
  if (writes.length > 0 && (await store.commit(() => writes)).kind !== 'committed')
    throw new Error(`The statement ${statement.id} changed at the same moment.`);
  const doubt = !addsUp
    ? 'Its statement does not add up.'
    : isRevision
      ? 'Its statement was revised, so it may correct another entry.'
      : undefined;
  return { source, isNew, isFromBank, isTaken, doubt, breaks };
}

/** After a page's entries are matched. With its last page a statement gets its closing balance. Says why if not. */
export async function finish(
  service: Service,
  statement: DatedStatement,
  { source, isFromBank }: Admission,
): Promise<string | undefined> {
  const { state, store } = service;
  const { kind, id: name, account, currency, sequence, format } = statement;
  if (kind !== 'statement') return undefined;
  const key = keyOf(statement);
  const stored = await state.query<StoredPage>({ key: inPartition(key.pk) });
  const own = stored.find(({ sk }) => sk === key.sk);
  if (own?.sources.at(-1) !== source) return undefined;
  const pages = allPagesWith(own, stored);
  const unread = pages?.filter((each) => each !== own && each.status !== 'read') ?? [];
  const { opening, closing } = totalOf(pages ?? [], currency);
  const closedOn = pages?.at(-1)?.closedOn;
  const writes = [
    ...(own.status === 'reading' ? [state.put<StoredPage>({ ...own, status: 'read' })] : []),
    ...[...new Set(unread.filter(({ status }) => status === 'held').map(({ fileId }) => fileId))].map((id) =>
      enqueueWrite(state, READ_JOB, { id, at: store.clock.now() }),
    ),
  ];
  const isNews = own.status === 'reading' || isFromBank;
  if (pages && unread.length === 0 && isNews && closing !== undefined && closedOn) {
    const statementId = derivedId('st', key.pk) + (isFromBank ? '#bank' : '');
    const days = balancesByDay(
      pages.flatMap((each) => each.days),
      closing,
      closedOn,
      currency,
    );
    const balances = {
      statementId,
      isFromBank,
      name,
      format,
      sequence,
      opening,
      closing,
      closedOn,
      days,
      firstLine: pages[0]?.firstLine,
      registeredAt: isoTime(store.clock.now()),
    };
    writes.push(bankBalancesWrite(state, bankAccountKey(account), currency, balances));
  }
  const day = own.days[0]?.day ?? own.closedOn ?? dayOf(store.clock.now());
  if (!pages)
    writes.push(
      state.put<EarlyPage>({ pk: EARLY_PAGES, sk: `${day}#${key.pk}#${key.sk}`, key, name, account }),
    );
  if (writes.length > 0 && !(own.status === 'held' && pages)) await store.commit(() => writes);
  if (own.status === 'held')
    return `Page ${own.page} of ${name} lacks a balance, so it waits for the other pages.`;
  if (!pages) return `${name} has no closing balance until all its pages are imported.`;
  return closedOn ? undefined : 'The statement has no dated closing balance. Ask the bank for one.';
}

/** The statements that have a page in these days and still lack another, each as its id and account. */
export async function incompleteStatements(state: Service['state'], { from, to }: Period): Promise<string[]> {
  // "$" sorts just after the "#" that follows the day in a sort key.
  const values = { ':pk': EARLY_PAGES, ':from': from, ':to': `${to}$` };
  const early = await state.query<EarlyPage>({
    key: { expression: 'pk = :pk AND sk BETWEEN :from AND :to', values },
  });
  const found = new Set<string>();
  const pagesOf = new Map<string, StoredPage[]>();
  for (const { key, name, account } of early) {
    const stored = pagesOf.get(key.pk) ?? (await state.query<StoredPage>({ key: inPartition(key.pk) }));
    pagesOf.set(key.pk, stored);
    const own = stored.find(({ sk }) => sk === key.sk);
    if (own && !allPagesWith(own, stored)) found.add(`${name} of ${account}`);
  }
  return [...found];
}

/** The pages that the balances show to hold another part of the day than `source`, and so other entries. */
export async function pagesApart(
  { state }: Service,
  statement: DatedStatement,
  day: string,
  source: string,
): Promise<Set<string>> {
  const listed = await state.query<DayPart>({ key: inPartition(dayPartitionOf(statement, day)) });
  // A part that leaves the balance as it was could lie anywhere in the day.
  const parts = listed.filter(({ from, to }) => from !== to);
  const own = parts.find(({ sk }) => sk === source);
  const others = parts.filter(({ from, to }) => from !== own?.from && to !== own?.to);
  const chain = (start: 'from' | 'to', end: 'from' | 'to'): string[] => {
    const reached = new Set(own && [own]);
    for (const part of reached)
      if (part.isFromBank || !own?.isFromBank)
        for (const next of others) if (next[start] === part[end]) reached.add(next);
    return [...reached].slice(1).map(({ sk }) => sk);
  };
  return new Set([...chain('from', 'to'), ...chain('to', 'from')]);
}

/** The pages of its statement in order, if they are all there and each begins where the one before it ends. */
function allPagesWith(own: StoredPage, stored: readonly StoredPage[]): StoredPage[] | undefined {
  const join = (before: StoredPage, after: StoredPage): boolean =>
    before.page + 1 === after.page &&
    !before.isLastPage &&
    (before.closing ?? after.opening) === (after.opening ?? before.closing);
  // Some banks use an id again, so of two that join, the one that closes nearer in time is meant.
  const distance = ({ closedOn = '' }: StoredPage): number =>
    Math.abs(Date.parse(closedOn) - Date.parse(own.closedOn ?? '')) || 0;
  const others = stored.filter(({ sk }) => sk !== own.sk).sort((a, b) => distance(a) - distance(b));
  const pages = [own];
  for (let first = own; first.page > 1; pages.unshift(first)) {
    const before = others.find((each) => join(each, first));
    if (!before) return undefined;
    first = before;
  }
  for (let last = own; !last.isLastPage; pages.push(last)) {
    const after = others.find((each) => join(last, each));
    if (!after) return undefined;
    last = after;
  }
  return pages;
}

function totalOf(
  pages: readonly StoredPage[],
  currency: string,
): Pick<StoredPage, 'opening' | 'net' | 'closing'> {
  const units = pages.reduce((sum, { net }) => sum + signedUnitsOf(net), 0n);
  return {
    opening: pages[0]?.opening,
    net: formatBankAmount({ units, currency }),
    closing: pages.at(-1)?.closing,
  };
}

/** Oldest first. Nets are in the units of `signedUnitsOf`. */
function netsByDay(lines: readonly DatedLine[]): DayNet[] {
  return merged(
    lines.map(({ bookedOn, amount, direction }) => ({
      day: bookedOn,
      net: `${direction === 'debit' ? '-' : ''}${signedUnitsOf(amount)}`,
      lines: 1,
    })),
  );
}

function merged(nets: readonly DayNet[]): DayNet[] {
  const byDay = new Map<string, DayNet>();
  for (const { day, net, lines } of nets) {
    const sum = byDay.get(day) ?? { net: '0', lines: 0 };
    byDay.set(day, { day, net: `${BigInt(sum.net) + BigInt(net)}`, lines: sum.lines + lines });
  }
  return [...byDay.values()].sort((a, b) => a.day.localeCompare(b.day));
}

/** Worked back from the closing balance, which is the bank's word. */
function balancesByDay(
  nets: readonly DayNet[],
  closing: string,
  closedOn: string,
  currency: string,
): { day: string; balance: string; lines: number }[] {
  let units = signedUnitsOf(closing);
  const newestFirst = merged(
    nets.map((each) => ({ ...each, day: each.day < closedOn ? each.day : closedOn })),
  ).reverse();
  const days = newestFirst.slice(0, MAX_DAYS).map(({ day, net, lines }) => {
    const balance = formatBankAmount({ units, currency });
    units -= BigInt(net);
    return { day, balance, lines };
  });
  return days.reverse();
}

/** For its first and last days, which it may share with the pages before and after it. */
function dayPartWrites(
  { state }: Service,
  statement: DatedStatement,
  { source, isFromBank }: Pick<Admission, 'source' | 'isFromBank'>,
  days: readonly DayNet[],
): Write[] {
  let units = signedUnitsOf(statement.opening ?? '0');
  const parts = days.map(({ day, net }) => ({
    pk: dayPartitionOf(statement, day),
    sk: source,
    isFromBank,
    from: `${units}`,
    to: `${(units += BigInt(net))}`,
  }));
  return parts.filter((_, at) => at === 0 || at === parts.length - 1).map((part) => state.put<DayPart>(part));
}

/** The same in any version of its format, and in any order of its entries. */
function sourceOf(statement: DatedStatement): string {
  const { pk, sk } = keyOf(statement);
  const lines = statement.lines.map(({ direction, amount, bookedOn, paymentRef, bankRef, references }) =>
    sha256(JSON.stringify([direction, amount, bookedOn, paymentRef, bankRef, references]).normalize()),
  );
  return derivedId('page', pk, sk, `${statement.opening} ${statement.closing}`, lines.sort().join());
}

/** Some banks number their statements afresh each year, so one for another day revises nothing. */
function keyOf({
  account,
  currency,
  format,
  kind,
  id,
  sequence = 0,
  page,
  closedOn = '',
}: DatedStatement): Key {
  // An MT940's id is often the same word every day, and only its number tells two apart.
  const name = format === 'camt' ? id : `${id} ${sequence}`;
  return {
    pk: BANK_KEYS.statement + derivedId('st', bankAccountKey(account), currency, format, kind, name),
    sk: `${page}#${closedOn}`,
  };
}

function dayPartitionOf({ account, currency }: DatedStatement, day: string): string {
  return BANK_KEYS.statement + derivedId('day', bankAccountKey(account), currency, day);
}
