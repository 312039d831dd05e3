import type { StackProps } from 'aws-cdk-lib';
import type { Workflow } from '../../../lambdas/saga/definition';
import type { TransferProps } from '../config';
import type { AlarmSettings } from '../monitoring';
import type { ProductionProps } from '../production/props';

export interface CounterpostProps extends TransferProps, ProductionProps {
  /** Lets webhooks go to loopback addresses, and by plain HTTP. It is for a local emulator, and live mode refuses it. @default false */
  readonly allowLoopbackWebhooks?: boolean;
  /** Express costs far less, but keeps logs in place of a history. A stack can switch at any time. @default 'standard' */
  readonly workflow?: Workflow;
  /** Where alarms go, and when. Live mode needs `email` or `topic`. @default each threshold's default */
  readonly alarms?: AlarmSettings;
  /** How long nobody, not even the account's root user, can delete a live stack's seal. Live mode needs it. */
  readonly sealRetentionYears?: number;
}

export interface CounterpostStackProps extends CounterpostProps, Omit<StackProps, 'stackName'> {
  /** The stack is named `<name>-<mode>`, so that the two modes never share tables. @default 'Counterpost' */
  readonly name?: string;
}
