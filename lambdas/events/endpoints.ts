import { randomBytes } from 'node:crypto';
import { assigning } from '../store/assigning';
import { newId } from '../store/ids';
import type { Page, PageRequest } from '../store/listing';
import { Refusal } from '../store/request';
import type { Store } from '../store/store';
import { inPartition, type Table } from '../store/table';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { attributeIs, IS_NEW, type Key } from '../store/write';
import { isoTime } from '../time/dates';
import type { Lane } from './definition';
import { checkedUrl, DestinationRefused, type DestinationRules } from './destination';
import { EVENT_KEYS } from './layout';

const MAX_ENDPOINTS = 5;

export interface Endpoint extends Key {
  readonly id: string;
  readonly tenant: string;
  readonly url: string;
  readonly secret: string;
  readonly status: 'active' | 'disabled';
  readonly lane: Lane;
  readonly createdAt: string;
}

/** Each tenant has a few numbered slots, so that two requests at once cannot pass the limit. */
export class Endpoints {
  constructor(
    private readonly store: Store,
    private readonly state: Table,
  ) {}

  async create(tenant: string, url: string, rules: DestinationRules, work?: UnitOfWork): Promise<Endpoint> {
    const id = newId('whe');
    const fields = {
      id,
      tenant,
      url: acceptedUrl(url, rules),
      secret: `whsec_${randomBytes(32).toString('base64')}`,
      status: 'active',
      lane: 'prompt',
      createdAt: isoTime(this.store.clock.now()),
    } as const;
    for (let slot = 0; slot < MAX_ENDPOINTS; slot++) {
      const endpoint: Endpoint = { ...fields, pk: EVENT_KEYS.endpoints + tenant, sk: `slot#${slot}` };
      // The SDK may send a write again after losing its reply, and that must not take a second slot.
      const isFree = { expression: `${IS_NEW.expression} OR id = :id`, values: { ':id': id } };
      const outcome = await commitWork(this.store, work, id, () => [this.state.put(endpoint, isFree)]);
      if (outcome.kind === 'committed') return endpoint;
    }
    const detail = `A tenant may have ${MAX_ENDPOINTS} webhook endpoints. Delete one first.`;
    throw new Refusal('conflict', 'too_many_endpoints', detail);
  }

  /** Newest first. */
  async list(tenant: string): Promise<Endpoint[]> {
    const endpoints = await this.state.query<Endpoint>({ key: inPartition(EVENT_KEYS.endpoints + tenant) });
    return endpoints.sort((a, b) => (placeOf(a) < placeOf(b) ? 1 : -1));
  }

  async page(tenant: string, { after, limit }: PageRequest): Promise<Page<Endpoint>> {
    const rest = (await this.list(tenant)).filter((endpoint) => !after || placeOf(endpoint) < after);
    const last = rest.length > limit ? rest[limit - 1] : undefined;
    return { items: rest.slice(0, limit), next: last && placeOf(last) };
  }

  async find(tenant: string, id: string): Promise<Endpoint | undefined> {
    return (await this.list(tenant)).find((endpoint) => endpoint.id === id);
  }

  async get(tenant: string, id: string): Promise<Endpoint> {
    const endpoint = await this.find(tenant, id);
    if (endpoint) return endpoint;
    const detail = 'No webhook endpoint has that id. List the endpoints to find it.';
    throw new Refusal('not_found', 'endpoint_not_found', detail);
  }

  async delete(endpoint: Endpoint): Promise<void> {
    await this.store.commit(() => [this.state.delete(endpoint, attributeIs('id', endpoint.id))]);
  }

  /** Does nothing if the endpoint was deleted, even if another now has its slot. */
  async set<Name extends 'status' | 'lane'>(
    endpoint: Endpoint,
    name: Name,
    value: Endpoint[Name],
  ): Promise<void> {
    if (endpoint[name] === value) return;
    const change = assigning({ [name]: value });
    await this.store.commit(() => [this.state.update(endpoint, change, attributeIs('id', endpoint.id))]);
  }
}

function placeOf({ createdAt, id }: Endpoint): string {
  return `${createdAt}#${id}`;
}

function acceptedUrl(text: string, rules: DestinationRules): string {
  try {
    return checkedUrl(text, rules).href;
  } catch (error) {
    if (!(error instanceof DestinationRefused)) throw error;
    throw new Refusal(
      'invalid',
      'invalid_webhook_url',
      `The URL cannot take webhooks. ${error.message}`,
      'url',
    );
  }
}
