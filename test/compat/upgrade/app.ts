// The app of every stack in the upgrade. It is copied to the same place in a release, so it imports what all have.
import { App, CfnCondition, CfnParameter, CfnResource, CfnWaitCondition, Fn } from 'aws-cdk-lib';
import { CounterpostStack } from '../../../lib';
import { SANDBOX_PARTNER_PROPS } from '../../../lib/constructs/partners/sandbox';

// A pending payout must outlast the deployments, however slow the machine.
const rail = SANDBOX_PARTNER_PROPS.sandbox_rail!;
const wait = { deadlineSeconds: 7_200, firstPollSeconds: 60, maxPollSeconds: 60 };

const stack = new CounterpostStack(new App(), {
  mode: 'sandbox',
  partners: { sandbox_rail: { ...rail, timing: { ...rail.timing, wait } } },
  ...JSON.parse(process.env.UPGRADE_PROPS!),
});

// With the parameter Stall, an update waits for a signal once every resource has its new code.
const resources = stack.node.findAll().filter((each) => CfnResource.isCfnResource(each));
const stall = new CfnParameter(stack, 'Stall', { default: 'no' });
const { cfnOptions, node } = new CfnWaitCondition(stack, 'Stalled');
cfnOptions.condition = new CfnCondition(stack, 'IsStalled', { expression: Fn.conditionEquals(stall, 'yes') });
cfnOptions.creationPolicy = { resourceSignal: { timeout: 'PT30M' } };
node.addDependency(...resources);
