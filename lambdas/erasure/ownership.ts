import { batchesOf } from '../batches/batch';
import { Approvals } from '../controls/approvals';
import { BY_OWNER } from '../store/layout';
import { entriesOf, listAll } from '../store/listing';
import type { Service } from '../transfer/service';

const ID = /\b(?:acc|tr|jr|bat|case|apr)_[0-9a-f]{24}\b/g;

/** Tells whether something stored is about one of the accounts that are being erased. */
export class Ownership {
  private readonly lookedUp = new Map<string, boolean>();

  private constructor(
    private readonly service: Service,
    /** The accounts, and their transfers, batches, deposits and withdrawals. */
    private readonly ids: ReadonlySet<string>,
  ) {}

  static async of(service: Service, accountIds: readonly string[]): Promise<Ownership> {
    const ids = new Set(accountIds);
    for (const accountId of accountIds) {
      const transfers = { index: BY_OWNER, partitions: [accountId] };
      for (const listed of [entriesOf(transfers), entriesOf(batchesOf(accountId))])
        for await (const { pk } of listAll(service.state, listed)) idsIn(pk).forEach((id) => ids.add(id));
      const movements = await service.ledger.idsSince(accountId, '0', ['deposit', 'withdrawal']);
      idsIn(movements).forEach((id) => ids.add(id));
    }
    return new Ownership(service, ids);
  }

  has(id: string | undefined): boolean {
    return id !== undefined && this.ids.has(id);
  }

  /** Whether it names one of their ids, or a case or an approval that does. */
  async isNamedIn(value: unknown): Promise<boolean> {
    const ids = idsIn(value);
    if (ids.some((id) => this.has(id))) return true;
    for (const id of ids) if (await this.leadsToOne(id)) return true;
    return false;
  }

  private async leadsToOne(id: string): Promise<boolean> {
    if (!/^(case|apr)_/.test(id)) return false;
    if (!this.lookedUp.has(id)) {
      // Each names itself.
      this.lookedUp.set(id, false);
      const { service } = this;
      const stored = await (id.startsWith('case_')
        ? service.sagas.cases.get(id)
        : new Approvals(service).find(id));
      this.lookedUp.set(id, await this.isNamedIn(stored));
    }
    return this.lookedUp.get(id) === true;
  }
}

export function idsIn(value: unknown): string[] {
  return JSON.stringify(value ?? null).match(ID) ?? [];
}
