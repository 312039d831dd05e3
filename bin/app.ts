import { App } from 'aws-cdk-lib';
import { checkedApp, CounterpostStack, type Mode } from '../lib';
import { liveProps } from './live';

// `cdk deploy` gives the sandbox, which needs no props. `cdk deploy -c mode=live` takes those in live.ts.
const app = new App();
const mode = app.node.tryGetContext('mode') as Mode | undefined;
checkedApp(() => new CounterpostStack(app, mode === 'live' ? liveProps() : { mode }));
