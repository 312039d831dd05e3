import { type Account, getAccount } from '../accounts/accounts';
import { movementReferences } from '../accounts/movement-references';
import type { Viewer } from '../accounts/viewer';
import { accountKey, type Balance } from '../ledger/balance';
import { customerOf } from '../ledger/chart';
import { netBy } from '../ledger/journal';
import { fromJson, type JournalJson } from '../ledger/stored-journal';
import { formatMoney, type MoneyJson } from '../money/amount';
import type { Page, PageRequest } from '../store/listing';
import { AGAIN, retry } from '../store/retry';
import { isoTime } from '../time/dates';
import type { Service } from './service';

/** What a journal did to one account, with no internal account and no operator's note. */
export interface StatementLine
  extends MoneyJson, Pick<JournalJson, 'kind' | 'transferId' | 'reverses' | 'description' | 'postedAt'> {
  readonly journalId: string;
  readonly direction: 'debit' | 'credit';
  readonly counterparty: string | null;
  readonly reference: string | null;
  readonly fee: MoneyJson | null;
  readonly balance: MoneyJson | null;
}

interface Journals extends Page<JournalJson> {
  /** The balance after the newest of them. */
  readonly balanceMinor?: bigint;
}

const ATTEMPTS = 4;

/** Newest first. No journal holds a balance, so it is worked back from today's, and each cursor carries it on. */
export async function accountStatement(
  service: Service,
  viewer: Viewer,
  accountId: string,
  request: PageRequest,
): Promise<Page<StatementLine>> {
  const account = await getAccount(service, viewer, accountId);
  const page = await (request.after ? laterPage : firstPage)(service, account, request);
  const transferIds = [...new Set(page.items.flatMap(({ transferId }) => transferId ?? []))];
  const [transfers, references] = await Promise.all([
    service.sagas.findMany(transferIds),
    movementReferences(service, account.id, page.items),
  ]);
  const money = (amountMinor: bigint): MoneyJson => formatMoney({ amountMinor, currency: account.currency });

  let { balanceMinor } = page;
  const items = page.items.map((journal): StatementLine => {
    const { id: journalId, kind, transferId, reverses, description, postedAt } = journal;
    const terms = transfers[transferIds.indexOf(transferId ?? '')]?.terms;
    const debited =
      netBy(fromJson(journal).entries, (entry) => customerOf(entry.account) ?? '').get(account.id) ?? 0n;
    const isByHand = kind === 'manual' || (reverses !== null && transferId === null);
    const balance = balanceMinor === undefined ? null : money(balanceMinor);
    if (balanceMinor !== undefined) balanceMinor += debited;
    return {
      journalId,
      kind,
      transferId,
      reverses,
      description: isByHand ? 'Correction' : description,
      direction: debited > 0n ? 'debit' : 'credit',
      ...money(debited > 0n ? debited : -debited),
      counterparty: terms?.beneficiary.name ?? null,
      reference: terms?.reference ?? references.get(journalId) ?? null,
      fee: kind === 'reserve' && terms ? terms.fee : null,
      balance,
      postedAt,
    };
  });
  return { items, next: page.next && `${page.next}~${balanceMinor ?? ''}` };
}

/** The journals come from an index. The balance is read after them, and is used only if no newer journal has changed it. */
async function firstPage(
  { ledger, state, store }: Service,
  { id }: Account,
  request: PageRequest,
): Promise<Journals> {
  return retry(store.clock, `The statement of ${id}`, async (attempt) => {
    const page = await ledger.statement(id, request);
    const { balanceMinor = 0, postedAt = 0 } = (await state.get<Balance>(accountKey(id))) ?? {};
    if (isoTime(postedAt) <= (page.items[0]?.postedAt ?? isoTime(0)))
      return { ...page, balanceMinor: BigInt(balanceMinor) };
    return attempt === ATTEMPTS ? page : AGAIN;
  });
}

async function laterPage(
  { ledger }: Service,
  { id }: Account,
  { after = '', limit }: PageRequest,
): Promise<Journals> {
  const [position, balance = ''] = after.split('~');
  const page = await ledger.statement(id, { after: position, limit });
  return { ...page, balanceMinor: /^-?\d+$/.test(balance) ? BigInt(balance) : undefined };
}
