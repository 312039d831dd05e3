import pLimit from 'p-limit';
import { isReversed } from '../accounts/bank-movements';
import type { JournalJson } from '../ledger/stored-journal';
import type { MoneyJson } from '../money/amount';
import type { Page } from '../store/listing';
import type { Service } from '../transfer/service';
import { caseIdOf, openBreak } from './breaks';
import { matchesOf } from './matches';

export interface UnseenRequest {
  /** The ledger account that stands for the bank account, such as asset.float.bank.EUR. */
  readonly account: string;
  /** UTC days, both included. */
  readonly from?: string;
  readonly to: string;
  readonly after?: string;
}

export interface UnseenJournal {
  readonly journalId: string;
  readonly postedAt: string;
  readonly amount: MoneyJson;
  readonly caseId: string;
  readonly isNew: boolean;
}

const JOURNALS_PER_PAGE = 500;
const PARALLEL_WRITES = 25;
const MOVED_BY_THE_BANK = /:(payout|payout:undo|deposit|withdrawal)$/;

/** The other direction: opens a case for each journal in one page of the ledger that no statement has shown. */
export async function reportUnseen(service: Service, request: UnseenRequest): Promise<Page<UnseenJournal>> {
  const { account, from, to, after } = request;
  const page = await service.ledger.list({ account, from, to }, { after, limit: JOURNALS_PER_PAGE });
  const journals = page.items.filter(({ id }) => MOVED_BY_THE_BANK.test(id));
  const holders = await matchesOf(
    service,
    journals.map(({ id }) => id),
  );
  const unmatched = journals.filter((_, index) => !holders[index]);
  const limit = pLimit(PARALLEL_WRITES);
  const unseen = await Promise.all(
    unmatched.map((journal) => limit(() => report(service, journal, account))),
  );
  return { items: unseen.flat(), next: page.next };
}

async function report(service: Service, journal: JournalJson, account: string): Promise<UnseenJournal[]> {
  const { id: journalId, transferId, postedAt } = journal;
  const entry = journal.entries.find((each) => each.account === account);
  // A deposit that was reversed was a mistake, but a payout that was reversed did leave the account.
  if (!entry || (!transferId && (await isReversed(service, journalId)))) return [];
  const facts = { journalId, postedAt, amount: { amount: entry.amount, currency: entry.currency } };
  const details = { ...facts, transferId };
  const isNew = await openBreak(service, caseIdOf(journalId), { reason: 'missing_from_statement', details });
  return [{ ...facts, caseId: caseIdOf(journalId), isNew }];
}
