import type { StackProps } from 'aws-cdk-lib';
import type { Workflow } from '../../../lambdas/saga/definition';
import type { TransferProps } from '../config';
import type { AlarmSettings } from '../monitoring';
import type { ProductionProps } from '../production/props';

export interface BankInboxSettings {
  /** The only role that may write to the inbox. Its files move money with no second person, so give it to no person. */
  readonly writerRoleArn: string;
}

export interface CounterpostProps extends TransferProps, ProductionProps {
  /** Lets webhooks go to loopback addresses, and by plain HTTP. It is for a local emulator, and live mode refuses it. @default false */
  readonly allowLoopbackWebhooks?: boolean;
  /** Express costs far less, but keeps logs in place of a history. A stack can switch at any time. @default 'standard' */
  readonly workflow?: Workflow;
  /** Where alarms go, and when. Live mode needs `email` or `topic`. @default each threshold's default */
  readonly alarms?: AlarmSettings;
  /** How long nobody, not even the account's root user, can delete a live stack's seal. Live mode needs it. */
  readonly sealRetentionYears?: number;
  /** Who may deliver the bank's files to the output `BankInbox`. @default a live stack has no inbox */
  readonly bankInbox?: BankInboxSettings;
  /** Absolute paths of modules that export a `BankFormat` as `format`. They are tried first. @default none */
  readonly bankFormats?: readonly string[];
}

export interface CounterpostStackProps extends CounterpostProps, Omit<StackProps, 'stackName'> {
  /** The stack is named `<name>-<mode>`, so that the two modes never share tables. @default 'Counterpost' */
  readonly name?: string;
}
