import { prefixesOf, remove, type StoredKinds } from '../store/definition';

const IN_EVENT = {
  'event.data.reference': remove,
  'event.data.payer': remove,
  'event.data.metadata': remove,
};

export const EVENT_KINDS = {
  event: {
    prefix: 'event#',
    owner: { accountId: 'event.data.accountId' },
    personal: IN_EVENT,
    expiry: 'never',
    apiWrites: ['PutItem'],
  },
  endpoints: { prefix: 'endpoints#', owner: 'nobody', personal: 'none', expiry: 'never' },
  deliveries: {
    prefix: 'deliveries#',
    owner: { accountId: 'event.data.accountId' },
    personal: IN_EVENT,
    expiry: { days: 30 },
  },
} satisfies StoredKinds;

export const EVENT_KEYS = prefixesOf(EVENT_KINDS);

/** The sharded index partitions that list events and deliveries. */
export const EVENT_LISTS = { all: 'events', unsent: 'events#unsent', pending: 'deliveries#pending' } as const;
