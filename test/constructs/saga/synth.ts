import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Saga, type SagaDefinition, type SagaProps } from 'counterpost';

export const compensatable = (name: string, compensation: object = {}) =>
  ({ name, kind: 'compensatable', compensation: { audience: 'the guest', ...compensation } }) as const;

/** One step of each kind, and a follow-up. */
export const trip = {
  name: 'trip',
  steps: [
    compensatable('book_hotel', {
      wait: { deadlineSeconds: 7_200, firstPollSeconds: 5, maxPollSeconds: 600 },
    }),
    { name: 'check_visa', kind: 'check', retry: { attempts: 2, firstDelaySeconds: 3, maxDelaySeconds: 9 } },
    compensatable('send_plan', { followUp: 'apology' }),
    {
      name: 'pay',
      kind: 'pivot',
      wait: { deadlineSeconds: 90, firstPollSeconds: 1, maxPollSeconds: 10 },
      namedWaits: { cheque: { deadlineSeconds: 3 * 86_400, firstPollSeconds: 60, maxPollSeconds: 3_600 } },
    },
    { name: 'print_ticket', kind: 'retriable', ifStuck: 'partial_success' },
  ],
} as const satisfies SagaDefinition;

export function build(definition: unknown, props: Partial<SagaProps> = {}) {
  const stack = new Stack(new App({ context: { 'aws:cdk:bundling-stacks': [] } }), 'Test');
  const saga = new Saga(stack, 'Saga', {
    definition: definition as SagaDefinition,
    program: '/program',
    ...props,
  });
  return { stack, saga };
}

/** The state machine as it is rendered, with a stand-in for each ARN and URL. */
export function machineOf(definition: unknown, props: Partial<SagaProps> = {}) {
  const machines = Template.fromStack(build(definition, props).stack).findResources(
    'AWS::StepFunctions::StateMachine',
  );
  const [, parts] = Object.values(machines)[0]!.Properties.DefinitionString['Fn::Join'];
  const textOf = (part) => {
    if (typeof part === 'string') return part;
    if (part.Ref) return part.Ref === 'AWS::Partition' ? 'aws' : 'https://queue.example';
    return `arn:aws:lambda:us-east-1:000000000000:function:${part['Fn::GetAtt'][0]}`;
  };
  return JSON.parse(parts.map(textOf).join(''));
}
