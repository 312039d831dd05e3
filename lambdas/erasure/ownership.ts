import { accountsQuotedIn } from '../accounts/funding-reference';
import { batchesOf } from '../batches/batch';
import { Approvals, isApprovalId } from '../controls/approvals';
import type { Owner } from '../store/definition';
import { BY_OWNER } from '../store/layout';
import { entriesOf, listAll } from '../store/listing';
import { idsIn } from '../store/named-ids';
import type { Item } from '../store/write';
import type { Service } from '../transfer/service';
import { valuesAt } from './fields';

/** Tells whether a stored item is about one of the accounts that are being erased. */
export class Ownership {
  /** Ids of the accounts' own that the scan has met, and that the indexes did not list. */
  readonly unlisted: string[] = [];
  private readonly mentionedBy = new Map<string, Promise<string[]>>();

  private constructor(
    private readonly service: Service,
    /** The accounts, and their transfers, batches, deposits and withdrawals. */
    private readonly ids: Set<string>,
  ) {}

  static async of(
    service: Service,
    accountIds: readonly string[],
    unlisted: readonly string[],
  ): Promise<Ownership> {
    const ids = new Set([...accountIds, ...unlisted]);
    for (const accountId of accountIds) {
      const transfers = { index: BY_OWNER, partitions: [accountId] };
      for (const listed of [entriesOf(transfers), entriesOf(batchesOf(accountId))])
        for await (const { pk } of listAll(service.state, listed)) idsIn(pk).forEach((id) => ids.add(id));
      const movements = await service.ledger.idsSince(accountId, '0', ['deposit', 'withdrawal']);
      idsIn(movements).forEach((id) => ids.add(id));
    }
    const ownership = new Ownership(service, ids);
    ownership.unlisted.push(...unlisted);
    return ownership;
  }

  async includes(item: Item, owner: Owner): Promise<boolean> {
    if ('mentions' in owner)
      return this.leadToOne(mentionsIn(owner.mentions.map((path) => valuesAt(item, path))));
    const ownIds = owner.id ? idsIn(valuesAt(item, owner.id)) : [];
    const [accountId] = valuesAt(item, owner.accountId);
    if (typeof accountId !== 'string') return ownIds.some((id) => this.ids.has(id));
    if (!this.ids.has(accountId)) return false;
    for (const id of ownIds.filter((each) => !this.ids.has(each))) {
      this.ids.add(id);
      this.unlisted.push(id);
    }
    return true;
  }

  /** Whether one of these ids is theirs, or is of a case or an approval that names one of theirs. */
  private async leadToOne(named: readonly string[]): Promise<boolean> {
    if (named.some((id) => this.ids.has(id))) return true;
    const seen = new Set(named);
    // The loop also visits what it adds.
    for (const id of seen) {
      if (this.ids.has(id)) return true;
      for (const next of await this.mentionsOf(id)) seen.add(next);
    }
    return false;
  }

  private async mentionsOf(id: string): Promise<string[]> {
    const { service } = this;
    if (!isApprovalId(id) && !id.startsWith('case_')) return [];
    const read = (): Promise<unknown> =>
      isApprovalId(id) ? new Approvals(service).find(id) : service.sagas.cases.get(id);
    const mentions = this.mentionedBy.get(id) ?? read().then(mentionsIn);
    this.mentionedBy.set(id, mentions);
    return mentions;
  }
}

/** A payer names an account by its funding reference. */
function mentionsIn(value: unknown): string[] {
  return [...idsIn(value), ...accountsQuotedIn(JSON.stringify(value ?? null))];
}
