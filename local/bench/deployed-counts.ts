import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { EVENT_KEYS } from '../../lambdas/events/layout';
import type { StoredEvent } from '../../lambdas/events/outbox';
import { Store } from '../../lambdas/store/store';
import { inPartition, type Table } from '../../lambdas/store/table';
import { clientConfig } from '../environment';
import { type Deployed, type Order, type Sent, waitUntil } from './deployed';
import type { InvocationLog } from './metering/invocations';
import { type Meter, writeUnitsOf } from './metering/meter';
import { statesIn } from './metering/prices';
import { sum } from './metering/units';

export interface Counts {
  readonly statesEntered: number;
  readonly requests: number;
  readonly writeUnits: number;
  readonly readUnits: number;
  readonly invocations: number;
}

export type DeployedCounts = Readonly<Record<'paid' | 'withWebhook' | 'compensated', Counts>>;

interface Trip extends Order {
  readonly ending: string;
  /** @default 0 */
  readonly webhooks?: number;
}

const PAID: Trip = { corridor: 'sandbox', ending: 'completed' };
const COMPENSATED: Trip = { corridor: 'sandbox', simulate: 'payout_rejected', ending: 'compensated' };
// For the relay's invocation to be logged once its last write is seen.
const SETTLING_MS = 500;

/** Sends one transfer at a time, and counts all that happens from its POST until its events are handed on. */
export class CountBench {
  private readonly state: Table;

  constructor(
    private readonly deployed: Deployed,
    private readonly meter: Meter,
    private readonly log: InvocationLog,
  ) {
    const { awsEndpoint, outputs } = deployed.stack;
    this.state = new Store(new DynamoDBClient(clientConfig(awsEndpoint))).table(outputs.StateTable ?? '');
    meter.leftOut.add(outputs.PartnersTable ?? '');
  }

  async measure(): Promise<DeployedCounts> {
    return {
      paid: await this.warmed(PAID),
      compensated: await this.warmed(COMPENSATED),
      withWebhook: await this.withWebhook(),
    };
  }

  private async withWebhook(): Promise<Counts> {
    const receiver = createServer((_request, response) => response.end());
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    try {
      const { webhookEndpoints } = this.deployed.client;
      const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
      const { id } = await webhookEndpoints.create({ url });
      const counts = await this.warmed({ ...PAID, webhooks: 1 });
      await webhookEndpoints.delete(id);
      return counts;
    } finally {
      receiver.close().closeAllConnections();
    }
  }

  /** The first trip starts the functions, whose cold starts a million transfers would hardly show. */
  private async warmed(trip: Trip): Promise<Counts> {
    await this.countsOf(trip);
    return this.countsOf(trip);
  }

  private async countsOf(trip: Trip): Promise<Counts> {
    const logged = this.log.read().length;
    const [sent, reading] = await this.meter.measure(() => this.travel(trip, logged));
    const invocations = this.log.read().slice(logged);
    await this.deployed.expectStatus(sent, trip.ending);
    return {
      statesEntered: statesIn(await this.deployed.historyOf(sent)),
      requests: reading.requests,
      writeUnits: writeUnitsOf(reading),
      readUnits: reading.readUnits,
      invocations: invocations.length,
    };
  }

  private async travel(trip: Trip, logged: number): Promise<Sent> {
    const sent = await this.deployed.send(trip);
    await this.deployed.endOf(sent);
    await waitUntil(`the events of ${sent.id}`, async () => {
      const events = await this.state.query<StoredEvent>({ key: inPartition(EVENT_KEYS.event + sent.id) });
      const messages = sum(
        this.log
          .read()
          .slice(logged)
          .map(({ queueMessages }) => queueMessages),
      );
      return events.every(({ ownerKey }) => !ownerKey) && messages >= (trip.webhooks ?? 0);
    });
    await sleep(SETTLING_MS);
    return sent;
  }
}
