import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { CounterpostStack } from 'counterpost';
import { FaultEnumerator } from 'counterpost/testing';
import { dynamoEndpoint } from '../support/dynamo';
import { orders } from './release/examples/order-to-cash/faults';
import { OrderToCashStack } from './release/examples/order-to-cash/stack';
import { achProps } from './release/examples/own-corridor/corridor';

test.each([
  ['order-to-cash', (app: App) => new OrderToCashStack(app, 'OrderToCash')],
  ['own-corridor', (app: App) => new CounterpostStack(app, achProps('https://bank.example'))],
])("the release's %s example synthesizes", (_, stackIn) => {
  const stack = stackIn(new App({ context: { 'aws:cdk:bundling-stacks': [] } }));
  Template.fromStack(stack).resourceCountIs('AWS::StepFunctions::StateMachine', 1);
});

test("the release's order-to-cash example reaches each of its endings", async () => {
  const faults = new FaultEnumerator(orders, dynamoEndpoint());
  const schedules = orders.scenarios.map(({ name }) => ({ scenario: name, seed: 1, injections: [] }));

  const { failures, statuses } = await faults.runAll(schedules).finally(() => faults.close());

  expect(failures).toEqual([]);
  expect(statuses).toEqual({ completed: 1, compensated: 2, compensation_failed: 1, partially_completed: 1 });
});
