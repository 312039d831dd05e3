import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { API_KEYS } from '../../lambdas/api/layout';
import type { Batch } from '../../lambdas/batches/batch';
import { BATCH_KEYS } from '../../lambdas/batches/layout';
import type { AuditEntry } from '../../lambdas/controls/audit-log';
import { CONTROL_KEYS } from '../../lambdas/controls/layout';
import { kindOf } from '../../lambdas/kinds/layout';
import type { Balance } from '../../lambdas/ledger/balance';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import { type JournalJson, type StoredJournal, toJson } from '../../lambdas/ledger/stored-journal';
import { SAGA_KEYS } from '../../lambdas/saga/layout';
import type { SagaRecord } from '../../lambdas/saga/record';
import type { Item, Key } from '../../lambdas/store/write';
import type { TransferTerms } from '../../lambdas/transfer/terms';
import { itemsOf } from './tables';

/** What a person needs to know of a transfer, and none of its personal data. */
export type Outline = Pick<
  TransferTerms,
  'accountId' | 'send' | 'receive' | 'rail' | 'settlement' | 'exchange' | 'internalExchange' | 'metadata'
>;

/** What recovery needs of a State table. Each is by its id, or else by its key. */
export class StateContents {
  readonly records = new Map<string, SagaRecord>();
  readonly outlines = new Map<string, Outline>();
  readonly balances = new Map<string, Balance>();
  readonly batches = new Map<string, Batch>();
  /** What a restore that lost these items must put back. */
  readonly guards = new Map<string, Item & Key>();
  readonly erasedAccountIds = new Set<string>();
  readonly requests = new Map<string, Item & Key>();
  readonly keys = new Map<string, Item & Key>();
  readonly audit = new Map<string, AuditEntry>();

  static async read(client: DynamoDBClient, table?: string): Promise<StateContents> {
    const contents = new StateContents();
    for await (const item of itemsOf(client, table)) contents.add(item);
    return contents;
  }

  /** A damaged item, which lacks what its kind has, is passed over. */
  private add(item: Item & Key): void {
    const { pk, sk } = item;
    const id = pk.slice(pk.indexOf('#') + 1);
    const is = (prefix: string): boolean => pk.startsWith(prefix);
    const guard = kindOf(item)?.afterRestore?.(item);
    if (guard) this.guards.set(JSON.stringify([pk, sk]), { ...guard, pk, sk });
    if (is(LEDGER_KEYS.account) && item.erasure) this.erasedAccountIds.add(id);
    if (is(SAGA_KEYS.saga) && sk === 'record' && item.steps && item.cases)
      this.records.set(id, item as unknown as SagaRecord);
    else if (is(SAGA_KEYS.saga) && sk === 'terms' && item.terms)
      this.outlines.set(id, outlineOf(item.terms as TransferTerms));
    else if (is(LEDGER_KEYS.account) && sk === 'account')
      this.balances.set(id, balanceOf(item as unknown as Balance));
    else if (is(BATCH_KEYS.batch) && sk === 'batch') this.batches.set(id, item as unknown as Batch);
    else if (is(API_KEYS.idempotency)) this.requests.set(pk, item);
    else if (is(API_KEYS.key)) this.keys.set(id, item);
    else if (is(CONTROL_KEYS.audit) && item.entry) this.audit.set(id, item.entry as AuditEntry);
  }
}

export async function* journalsOf(client: DynamoDBClient, table?: string): AsyncIterable<JournalJson> {
  for await (const item of itemsOf(client, table))
    if (Array.isArray(item.entries)) yield toJson(item as unknown as StoredJournal);
}

const TRANSFER_ID = /tr_[0-9a-f]{24}/g;

/** By transfer, the partners whose adapters have a record of it. Each built-in one writes that before it sends. */
export async function partnersByTransfer(
  client: DynamoDBClient,
  tables: readonly (string | undefined)[],
): Promise<Map<string, Set<string>>> {
  const partners = new Map<string, Set<string>>();
  for (const table of tables) {
    for await (const { pk, value } of itemsOf(client, table)) {
      for (const id of JSON.stringify([pk, value]).match(TRANSFER_ID) ?? [])
        partners.set(id, (partners.get(id) ?? new Set<string>()).add(pk.slice(0, pk.indexOf('#'))));
    }
  }
  return partners;
}

function outlineOf({
  accountId,
  send,
  receive,
  rail,
  settlement,
  exchange,
  internalExchange,
  metadata = {},
}: TransferTerms): Outline {
  const { batchId, batchRow } = metadata;
  return {
    accountId,
    send,
    receive,
    rail,
    settlement,
    exchange,
    internalExchange,
    ...(batchId && batchRow && { metadata: { batchId, batchRow } }),
  };
}

function balanceOf({ currency, status, balanceMinor }: Balance): Balance {
  return { currency, status, balanceMinor };
}
