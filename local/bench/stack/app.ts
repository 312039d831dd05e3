// The sandbox stack, with the benchmark's partners and the bare saga beside it.
import { App, CfnOutput } from 'aws-cdk-lib';
import { CfnRule } from 'aws-cdk-lib/aws-events';
import { Chain, DefinitionBody, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import { STATE_MACHINE_VARIABLE } from '../../../lambdas/saga/definition';
import { type Corridor, CounterpostStack, type PartnerProps } from '../../../lib';
import { Api } from '../../../lib/constructs/api';
import { BundledFunction, importFrom } from '../../../lib/constructs/bundled-function';
import type { DeployedPartners } from '../../../lib/constructs/deployed-partners';
import { SANDBOX_CORRIDORS } from '../../../lib/constructs/partners/sandbox';
import { DurableTable } from '../../../lib/constructs/tables';
import { LIVE_PROPS } from '../../../test/faults/live/models';
import { type CorridorName, CORRIDORS } from './corridors';

function instantPartner(liveName: string): PartnerProps {
  const { port, timing } = LIVE_PROPS.partners?.[liveName] as PartnerProps;
  return { port, timing, module: require.resolve('./partner'), options: { port } };
}

function corridor(name: CorridorName): Corridor {
  const { to, country } = CORRIDORS[name];
  return {
    ...(SANDBOX_CORRIDORS[0] as Corridor),
    to,
    maxReceive: '7000000',
    beneficiary: { type: 'mobile_money', country },
    ...(name !== 'sandbox' && { settlement: `${name}_chain`, rail: `${name}_rail` }),
  };
}

function bareSaga(stack: CounterpostStack): StateMachine {
  const table = new DurableTable(stack, 'BareTable');
  const states = stack.counterpost.saga.definition.steps.map(({ name }) => {
    const { function: lambdaFunction } = new BundledFunction(stack, `Bare-${name}`, {
      description: `bare: ${name}`,
      source: `${importFrom(require.resolve('./bare-step'), 'bareStep')}export const handler = bareStep;`,
      environment: { BARE_TABLE: table.tableName, BARE_STEP: name },
    });
    table.grantWriteData(lambdaFunction);
    return new LambdaInvoke(stack, name, { lambdaFunction, payloadResponseOnly: true });
  });
  const chain = states.map((state) => Chain.start(state)).reduce((before, next) => before.next(next));
  return new StateMachine(stack, 'BareSaga', { definitionBody: DefinitionBody.fromChainable(chain) });
}

const stack = new CounterpostStack(new App(), {
  name: 'Bench',
  allowLoopbackWebhooks: true,
  corridors: [corridor('sandbox'), corridor('instant')],
  partners: {
    instant_chain: instantPartner('usdc'),
    instant_rail: instantPartner('pawapay'),
  },
});

// The same API, which accepts a transfer in the same way and then starts the other state machine.
const { config, tables, saga, node } = stack.counterpost;
const partners = node.findChild('Partners') as DeployedPartners;
const bareApi = new Api(stack, 'BareApi', { config, tables, partners, saga, allowLoopbackWebhooks: true });
const bare = bareSaga(stack);
bareApi.function.addEnvironment(STATE_MACHINE_VARIABLE, bare.stateMachineArn);
bare.grantStartExecution(bareApi.function);
new CfnOutput(stack, 'BareRestApiId', { value: bareApi.restApi.restApiId });
new CfnOutput(stack, 'BareStateMachineArn', { value: bare.stateMachineArn });

// A sweep would be counted with whichever transfer it met, and would replay those given to the bare saga.
for (const child of stack.node.findAll()) if (child instanceof CfnRule) child.state = 'DISABLED';
