import type { Workflow } from '../../../lambdas/saga/definition';
import type { CounterpostProps } from '../../../lib';
import type { DynamoSend, EmulatedDynamo } from '../../../lib/testing/faults/dynamo';
import { LIVE_PROPS } from '../../../test/faults/live/models';
import { CONTROLLED_SANDBOX } from '../../controls';
import { createTables, TENANT } from '../in-process';
import { Customer, ORDERS } from './customer';
import { measureIdle } from './idle';
import { LiveStack } from './live-stack';
import { measureSweeps } from './sweep-growth';
import { measureTrip, type Trip } from './trips';
import { VirtualWorld } from './world';

export type LiveTrips = Readonly<Record<keyof typeof ORDERS, Trip>>;

export interface Costs {
  /** On Standard, with partners that answer at once. */
  readonly sandbox: Readonly<Record<'paid' | 'compensated' | 'withWebhook' | 'withControls', Trip>>;
  /** bin/live.ts, on each workflow. */
  readonly live: Readonly<Record<Workflow, LiveTrips>>;
  readonly idle: Readonly<Record<string, number>>;
  readonly sweepReads: readonly [few: number, many: number];
}

type Opened = [VirtualWorld, Customer];

export async function measureCosts(dynamo: EmulatedDynamo, send: DynamoSend): Promise<Costs> {
  const stack = new LiveStack();

  async function open(props: CounterpostProps): Promise<Opened> {
    const world = new VirtualWorld(props, await createTables(dynamo), send, stack);
    return [world, await Customer.open(world)];
  }

  const plain = await open({});
  const paid = await measureTrip(...plain, ORDERS.eurKes);
  const compensated = await measureTrip(
    ...plain,
    { ...ORDERS.eurKes, simulate: 'payout_rejected' },
    'compensated',
  );
  await plain[0].webhooks.endpoints.create(TENANT, 'https://hooks.example/', { allowLoopback: false });
  const withWebhook = await measureTrip(...plain, ORDERS.eurKes);
  const withControls = await measureTrip(...(await open(CONTROLLED_SANDBOX)), ORDERS.eurKes);

  const openLive = (workflow: Workflow): Promise<Opened> => open({ ...LIVE_PROPS, workflow });
  const express = await openLive('express');
  return {
    sandbox: { paid, compensated, withWebhook, withControls },
    live: {
      standard: await liveTrips(await openLive('standard')),
      express: await liveTrips(express),
    },
    idle: await measureIdle(express[0], stack),
    // Its one account sends more than a day's limit.
    sweepReads: await measureSweeps(
      ...(await open({ ...LIVE_PROPS, controls: { ...LIVE_PROPS.controls, limits: 'none' } })),
    ),
  };
}

async function liveTrips(opened: Opened): Promise<LiveTrips> {
  return {
    eurKes: await measureTrip(...opened, ORDERS.eurKes),
    sepa: await measureTrip(...opened, ORDERS.sepa),
  };
}
