/** An item's `v` keeps older releases from misreading it: they refuse an item of a newer format. */
export const FORMAT_VERSION = 3;

/** Every table is keyed by the strings `pk` and `sk`. Every index sorts by this attribute. */
export const POSITION = 'position';

/** The State table's time-to-live attribute. DynamoDB may take days to delete an item, so no rule may rest on it. */
export const DELETE_AT = 'deleteAt';

export interface IndexLayout {
  readonly name: string;
  readonly partitionKey: string;
  /** Attributes projected beside the keys. Each must never change, or every change costs an index write. */
  readonly projects: readonly string[];
}

// The indexes are sparse and shared: a partition's name starts with the kind of item that it lists.
export const BY_STATUS: IndexLayout = { name: 'byStatus', partitionKey: 'statusKey', projects: ['tenant'] };
export const BY_TENANT: IndexLayout = { name: 'byTenant', partitionKey: 'tenantKey', projects: [] };
export const BY_OWNER: IndexLayout = { name: 'byOwner', partitionKey: 'ownerKey', projects: [] };
export const BY_DAY: IndexLayout = { name: 'byDay', partitionKey: 'dayKey', projects: [] };

export const STATE_INDEXES: readonly IndexLayout[] = [BY_STATUS, BY_TENANT, BY_OWNER];
export const JOURNAL_INDEXES: readonly IndexLayout[] = [BY_OWNER, BY_DAY];

/** What each table's stream carries. The old image is what lets a journal that was changed be put back. */
export const STREAM_VIEWS = { state: 'NEW_IMAGE', journals: 'OLD_IMAGE' } as const;

/** The environment variables that name the tables. */
export const TABLE_VARIABLES = {
  state: 'COUNTERPOST_STATE_TABLE',
  journals: 'COUNTERPOST_JOURNALS_TABLE',
  partners: 'COUNTERPOST_PARTNERS_TABLE',
} as const;
