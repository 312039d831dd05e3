import { App } from 'aws-cdk-lib';
import { CounterpostStack } from '../../lib';
import { CONTROLLED_SANDBOX } from '../../local/controls';

// What `npm start -- --controls` deploys, with a format of a team's own.
new CounterpostStack(new App(), {
  mode: 'sandbox',
  ...CONTROLLED_SANDBOX,
  bankFormats: [require.resolve('./formats/semicolon-format')],
});
