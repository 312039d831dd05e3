import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { context } from '../../cdk.json';
import type { CounterpostStackProps } from '../../lib/constructs/props/props';
import { CounterpostStack } from '../../lib/constructs/stack';

/** An app that does not bundle its functions, which is most of what a synth costs. */
export const quickApp = () => new App({ context: { ...context, 'aws:cdk:bundling-stacks': [] } });

export function synth(props: CounterpostStackProps = {}, app = quickApp()) {
  const stack = new CounterpostStack(app, props);
  const template = Template.fromStack(stack);
  /** The properties of each resource of a type, with its logical id. */
  const all = (type: string) =>
    Object.entries(template.findResources(`AWS::${type}`)).map(([id, { Properties }]) => ({
      id,
      ...Properties,
    }));
  return { stack, template, all };
}
