import { App } from 'aws-cdk-lib';
import { CounterpostStack } from '../lib';
import { CONTROLLED_SANDBOX } from './controls';
import { optionsFromEnvironment } from './sandbox-options';

const { controls, express } = optionsFromEnvironment();

new CounterpostStack(new App(), {
  mode: 'sandbox',
  workflow: express ? 'express' : 'standard',
  // A webhook receiver on this machine has a loopback address, which a deployed stack refuses to call.
  allowLoopbackWebhooks: true,
  ...(controls && CONTROLLED_SANDBOX),
});
