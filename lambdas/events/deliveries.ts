import { expiryAfter } from '../store/expiry';
import { sha256 } from '../store/ids';
import { DELETE_AT } from '../store/layout';
import { type Page, type PageRequest, positionOf, shardOf } from '../store/listing';
import { commitRequest, Refusal } from '../store/request';
import type { Store } from '../store/store';
import { inPartition, type Table } from '../store/table';
import type { UnitOfWork } from '../store/unit-of-work';
import { attributeIs, type Expression, IS_NEW, type Key, refusedAs, type Write } from '../store/write';
import { isoTime } from '../time/dates';
import type { Endpoint } from './endpoints';
import { EVENT_KEYS, EVENT_KINDS, EVENT_LISTS } from './layout';
import type { TransferEvent } from './outbox';

export const DELIVERY_STATUSES = ['pending', 'delivered', 'abandoned', 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export interface Attempt {
  readonly at: string;
  readonly durationMs: number;
  readonly httpStatus?: number;
  readonly error?: string;
}

/** One event on its way to one endpoint. The item is the truth, and a queue message only wakes it. */
export interface Delivery {
  readonly id: string;
  readonly tenant: string;
  readonly endpointId: string;
  readonly event: TransferEvent;
  readonly status: DeliveryStatus;
  /** Rises with each attempt and redelivery. A message for an earlier turn is dropped. */
  readonly turn: number;
  /** Since it was created or last redelivered. */
  readonly failures: number;
  readonly attempts: readonly Attempt[];
  readonly nextAttemptAt?: number;
  /** When the sweep queues it, unless it has moved on by then. Only while it is pending. */
  readonly sweepAt?: number;
  /** Set by a redelivery, for the stream's filter, so that the API needs no access to the queues. */
  readonly wake?: 'now';
}

/** How long a message may take before the sweep takes it for lost. */
export const QUEUE_GRACE_MS = 5 * 60_000;

const MAX_READ_PER_PAGE = 1_000;

export class Deliveries {
  constructor(
    private readonly store: Store,
    private readonly state: Table,
  ) {}

  /** Returns the delivery as it began. If it exists already, nothing changes. */
  async create({ id: endpointId, tenant }: Endpoint, event: TransferEvent): Promise<Delivery> {
    // The id sorts by the event's time, which orders the log without an index.
    const time = Date.parse(event.createdAt).toString(16).padStart(12, '0');
    const id = `dlv_${time}${sha256(endpointId + event.id).slice(0, 12)}`;
    const delivery: Delivery = { id, tenant, endpointId, event, turn: 0, attempts: [], ...this.dueNow() };
    await this.store.commit(() => [this.write(delivery, IS_NEW)]);
    return delivery;
  }

  find(endpointId: string, id: string): Promise<Delivery | undefined> {
    return this.state.get<Delivery>(keyOf(endpointId, id));
  }

  async get(endpoint: Endpoint, id: string): Promise<Delivery> {
    const delivery = await this.find(endpoint.id, id);
    if (delivery) return delivery;
    const detail = "The endpoint has no delivery with that id. List the endpoint's deliveries to find it.";
    throw new Refusal('not_found', 'delivery_not_found', detail);
  }

  /** Newest event first. A sparse match may give a short page with a `next`. */
  async list(
    endpoint: Endpoint,
    status: DeliveryStatus | undefined,
    request: PageRequest,
  ): Promise<Page<Delivery>> {
    const pk = EVENT_KEYS.deliveries + endpoint.id;
    const afterId = request.after?.split('#')[1];
    const key = afterId
      ? { expression: 'pk = :pk AND sk < :after', values: { ':pk': pk, ':after': afterId } }
      : inPartition(pk);
    const count = status ? MAX_READ_PER_PAGE : request.limit;
    const found = await this.state.query<Delivery>({ key, descending: true, limit: count + 1 });
    const read = found.slice(0, count);
    const items = read.filter((each) => !status || each.status === status).slice(0, request.limit);
    const last = (items.length === request.limit ? items : read).at(-1);
    const hasMore = last && last !== found.at(-1);
    return { items, next: hasMore ? positionOf(Date.parse(last.event.createdAt), last.id) : undefined };
  }

  /** Stores the change, unless the delivery has had another turn since it was read. */
  async change(delivery: Delivery, change: Partial<Delivery>): Promise<Delivery | undefined> {
    const next = { ...delivery, wake: undefined, ...change };
    const { kind } = await this.store.commit(() => [this.write(next, attributeIs('turn', delivery.turn))]);
    return kind === 'committed' ? next : undefined;
  }

  /** Sends it again now, whatever its status, with a whole new round of retries. */
  async redeliver(endpoint: Endpoint, id: string, work?: UnitOfWork): Promise<Delivery> {
    const delivery = await this.get(endpoint, id);
    if (endpoint.status === 'disabled') {
      const detail =
        'The endpoint answered 410 and is disabled. Create another, and list the events that it missed.';
      throw new Refusal('conflict', 'endpoint_disabled', detail);
    }
    const next: Delivery = { ...delivery, ...this.dueNow(), turn: delivery.turn + 1, wake: 'now' };
    const changed = (): Refusal =>
      new Refusal('conflict', 'delivery_changed', 'The delivery was attempted just now. Read it again.');
    await commitRequest(this.store, {
      resultId: id,
      work,
      writes: () => [refusedAs('changed', this.write(next, attributeIs('turn', delivery.turn)))],
      refusals: { changed },
    });
    return next;
  }

  private dueNow(): Pick<Delivery, 'status' | 'failures' | 'nextAttemptAt' | 'sweepAt'> {
    const now = this.store.clock.now();
    return { status: 'pending', failures: 0, nextAttemptAt: now, sweepAt: now + QUEUE_GRACE_MS };
  }

  private write(delivery: Delivery, condition: Expression): Write {
    const { id, endpointId, status, sweepAt } = delivery;
    const listed = {
      statusKey: sweepAt === undefined ? undefined : shardOf(EVENT_LISTS.pending, id),
      position: sweepAt === undefined ? undefined : isoTime(sweepAt),
    };
    // A redelivery takes back the expiry that the delivery got when it ended.
    const expiry =
      status === 'pending'
        ? { [DELETE_AT]: undefined }
        : expiryAfter(EVENT_KINDS.deliveries, this.store.clock.now());
    return this.state.put({ ...delivery, ...keyOf(endpointId, id), ...listed, ...expiry }, condition);
  }
}

function keyOf(endpointId: string, id: string): Key {
  return { pk: EVENT_KEYS.deliveries + endpointId, sk: id };
}
