import { bankMovementsByReference } from '../accounts/bank-movements';
import { foldReference } from '../accounts/references';
import { derivedId } from '../store/ids';
import { inPartition } from '../store/table';
import { IS_NEW, type Write } from '../store/write';
import type { Service } from '../transfer/service';
import { ledgerAccountOf } from './accounts';
import { fundedAccountOf, transferQuotedBy } from './candidates';
import { byItself } from './cases';
import { bankAccountKey } from './definition';
import {
  entriesQuoting,
  type Entry,
  entryWrite,
  findEntries,
  minorUnitsOf,
  quoteWrite,
  referencesOf,
} from './entries';
import type { BankFile } from './files';
import { isInMinorUnits, signedUnitsOf } from './formats/amount';
import { type Identified, identify, type Seen, type View, viewOf } from './identity';
import { BANK_KEYS } from './layout';
import { asPart, linkWrites } from './links';
import { settle, type Settled } from './settle';
import { type Admission, type DatedLine, type DatedStatement, pagesApart } from './statements';
import { commitAlone } from '../store/unit-of-work';

/** The lines of a page that have one day and amount. */
interface Group {
  readonly pk: string;
  readonly lines: DatedLine[];
  found?: Promise<{
    readonly byLine: ReadonlyMap<DatedLine, Identified>;
    readonly shared: ReadonlyMap<string, number>;
  }>;
}

const MAX_VIEWS = 12;

export function seenPartitionOf(
  account: string,
  {
    currency,
    bookedOn,
    direction,
    amount,
  }: Pick<DatedLine, 'currency' | 'bookedOn' | 'direction' | 'amount'>,
): string {
  return BANK_KEYS.seen + derivedId('day', bankAccountKey(account), currency, bookedOn, direction, amount);
}

/** Stores and matches the lines of one page. Every step is safe to repeat. */
export class PageEntries {
  /** Sums first, and debits before credits, since a return needs its payout. */
  readonly stages: readonly (readonly (() => Promise<Settled[] | boolean>)[])[];

  private readonly groups = new Map<string, Group>();
  /** By its place, the total of each entry that has several lines. */
  private readonly sums = new Map<number, DatedLine>();
  private readonly refCounts = new Map<string, number>();
  private readonly apart = new Map<string, Promise<Set<string>>>();

  constructor(
    private readonly service: Service,
    private readonly statement: DatedStatement,
    private readonly file: BankFile,
    private readonly admission: Admission,
  ) {
    const lines = statement.lines.filter((line) => this.floatOf(line));
    for (const line of lines) {
      const { partOf, entry, currency, bookedOn, bankRef = '', otherRefs = [] } = line;
      if (partOf && partOf.amount !== line.amount)
        this.sums.set(entry, { entry, currency, bookedOn, references: [], ...partOf });
      for (const ref of new Set([bankRef, ...otherRefs]))
        this.refCounts.set(refKeyOf(line, ref), (this.refCounts.get(refKeyOf(line, ref)) ?? 0) + 1);
    }
    for (const line of [...this.sums.values(), ...lines]) this.groupOf(line).lines.push(line);
    const settling = (direction: string): (() => Promise<Settled[]>)[] =>
      lines.filter((line) => line.direction === direction).map((line) => () => this.settle(line));
    const storing = (some: readonly DatedLine[]): (() => Promise<boolean>)[] =>
      some.map((line) => () => this.store(line));
    this.stages = [storing([...this.sums.values()]), storing(lines), settling('debit'), settling('credit')];
  }

  /** Answers whether its entry is new. */
  private async store(line: DatedLine): Promise<boolean> {
    const { state, store } = this.service;
    const { id, known, resembles } = await this.identified(line);
    const view = this.viewOf(line);
    // An upload's view could set the entry apart from the bank's next file, which would then book it again.
    const { isFromBank } = this.admission;
    const views = (known?.views ?? []).filter(({ isSum }) => !isFromBank || known?.isFromBank || isSum);
    const isShown = (known?.isFromBank && !isFromBank) || views.some(({ source }) => source === view.source);
    const seen = {
      pk: this.groupOf(line).pk,
      sk: id,
      id,
      isFromBank,
      views: [...views.slice(1 - MAX_VIEWS), view],
    };
    const writes: Write[] = isShown ? [] : [state.put(seen, known ? undefined : IS_NEW)];
    if (view.isSum) {
      await this.storeSum(line, id, writes);
      return !known;
    }
    if (isShown) return false;
    const bankAccount = bankAccountKey(this.statement.account);
    const transfer = (await transferQuotedBy(this.service, { line, bankAccount }))?.transfer;
    // A file that shows only the sum of payments that are known adds no entry.
    if (transfer && !views.some(({ isSum }) => isSum)) writes.push(quoteWrite(state, transfer.record.id, id));
    if (!known) {
      const entry = await this.entryOf(line, id, resembles);
      const float =
        transfer?.terms.receive.currency === line.currency ? transfer.terms.floatAccount : entry.float;
      writes.push(entryWrite(state, { ...entry, float, transferId: transfer?.record.id }));
    }
    // It fails only if an earlier try has stored the same.
    await store.commit(() => writes);
    return !known;
  }

  /** A sum is no entry beside its payments, unless a person has booked it as one. */
  private async storeSum(line: DatedLine, id: string, writes: readonly Write[]): Promise<void> {
    const { service } = this;
    const { state, store } = service;
    const booked = line.bankRef ? await bankMovementsByReference(service, line.bankRef) : [];
    const isBooked = booked.some(({ amount }) => amount.amount === line.amount);
    if (writes.length > 0) await store.commit(() => writes);
    if (isBooked) {
      const entry = { ...(await this.entryOf(line, id)), uniqueRef: line.bankRef };
      await store.commit(() => [entryWrite(state, entry)]);
      await settle(service, id);
    }
    const [whole] = await findEntries(state, [id]);
    if (!whole || whole.link) return;
    const act = byItself(`${this.statement.id} itemises it.`);
    await commitAlone(
      store,
      { alongside: asPart(await linkWrites(service, [whole], { kind: 'itemised', act })) },
      id,
    );
  }

  /** Gives what became of its entry, and of any others that this settles. */
  private async settle(line: DatedLine): Promise<Settled[]> {
    const { service } = this;
    const { id, known } = await this.identified(line);
    if (known?.views.some(({ isSum }) => isSum) && !(await findEntries(service.state, [id]))[0]) return [];
    const { shared } = await this.found(this.groupOf(line));
    const sighting = {
      line: await this.withoutErased(line),
      origin: this.file.origin,
      uniqueRef: this.uniqueRefOf(line),
      shared,
    };
    const settled = await settle(service, id, sighting);
    const { link, chargeEntryId, transferId } = settled.entry;
    const all = [
      settled,
      ...(chargeEntryId ? [await settle(service, chargeEntryId, { origin: this.file.origin })] : []),
    ];
    if (transferId && link?.journalIds.some((each) => /:payout_(receivable|write_off)$/.test(each))) {
      const open = (await service.sagas.get(transferId)).record.cases.find(
        ({ reason }) => reason === 'paid_after_refund',
      );
      if (open) all[0] = { ...settled, itsCase: { reason: open.reason, caseId: open.id, isClosed: false } };
    }
    // A return may have come in an earlier file than its payout.
    if (link && transferId && line.direction === 'debit')
      for (const other of await entriesQuoting(service.state, transferId))
        if (!other.link && other.line.direction === 'credit' && other.fileId !== this.file.id)
          await settle(service, other.id);
    return all;
  }

  private async entryOf(line: DatedLine, id: string, resembles?: string): Promise<Entry> {
    const { file, statement, admission, service } = this;
    const { amount, currency, direction } = line;
    const isWhole = isInMinorUnits({ units: signedUnitsOf(amount), currency });
    // A person may have linked the lump sum before any file itemised it.
    const sum = this.sums.get(line.entry);
    const [whole] =
      sum && sum !== line ? await findEntries(service.state, [(await this.identified(sum)).id]) : [];
    const isCovered = whole?.link && whole.link.kind !== 'itemised' && whole.link.kind !== 'dismissed';
    return {
      ...{ id, version: 1, origin: file.origin, fileId: file.id, statement: statement.id, resembles },
      float: this.floatOf(line) ?? '',
      bankAccount: bankAccountKey(statement.account),
      amountMinor: `${minorUnitsOf(amount, currency) * (direction === 'debit' ? -1n : 1n)}`,
      at: Date.parse(line.bookedOn),
      line: await this.withoutErased(line),
      uniqueRef: this.uniqueRefOf(line),
      doubt: resembles
        ? `It may repeat ${resembles}.`
        : isWhole
          ? (admission.doubt ??
            (line.isDayGuessed && 'It has no day, so another file may show it under another.'))
          : `It has more decimals than ${currency}.`,
      link: isCovered ? { ...whole.link, kind: 'itemised', entryIds: [id], journalIds: [] } : undefined,
    } as Entry;
  }

  /** A credit for an account that is erased keeps only the funding reference. */
  private async withoutErased(line: DatedLine): Promise<DatedLine> {
    const funded = await fundedAccountOf(this.service, line);
    if (!funded?.erasure) return line;
    const { payer, payerAccount, notes, otherRefs, paymentRef, ...rest } = line;
    return { ...rest, references: [funded.fundingReference] };
  }

  private async identified(line: DatedLine): Promise<Identified> {
    return (await this.found(this.groupOf(line))).byLine.get(line) as Identified;
  }

  private found(group: Group): NonNullable<Group['found']> {
    const read = async (): NonNullable<Group['found']> => {
      const { service, statement, admission } = this;
      const { pk, lines } = group;
      const day = lines[0]?.bookedOn ?? '';
      const apart = this.apart.get(day) ?? pagesApart(service, statement, day, admission.source);
      this.apart.set(day, apart);
      const stored = await service.state.query<Seen>({ key: inPartition(pk) });
      const found = identify(
        pk,
        lines.map((line) => this.viewOf(line)),
        stored,
        await apart,
      );
      const shared = new Map<string, number>();
      for (const line of lines.length > 1 ? lines : [])
        for (const reference of new Set(referencesOf(line).map(foldReference)))
          shared.set(reference, (shared.get(reference) ?? 0) + 1);
      return { byLine: new Map(lines.map((line, at) => [line, found[at] as Identified])), shared };
    };
    return (group.found ??= read());
  }

  private viewOf(line: DatedLine): View {
    return {
      ...viewOf(line, this.statement, this.admission.source),
      isSum: this.sums.get(line.entry) === line || undefined,
    };
  }

  private groupOf(line: DatedLine): Group {
    const pk = seenPartitionOf(this.statement.account, line);
    const group = this.groups.get(pk) ?? { pk, lines: [] };
    this.groups.set(pk, group);
    return group;
  }

  private floatOf({ currency }: DatedLine): string | undefined {
    return ledgerAccountOf(this.service.config.bankAccounts ?? {}, this.statement.account, currency);
  }

  private uniqueRefOf(line: DatedLine): string | undefined {
    return this.refCounts.get(refKeyOf(line, line.bankRef ?? '')) === 1 ? line.bankRef : undefined;
  }
}

/** A payment and its charge may share a reference. */
function refKeyOf({ direction, kind }: DatedLine, reference: string): string {
  return `${direction} ${kind} ${reference}`;
}
