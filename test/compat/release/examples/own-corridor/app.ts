import { App } from 'aws-cdk-lib';
import { CounterpostStack } from 'counterpost';
import { achProps } from './corridor';

new CounterpostStack(new App(), achProps(process.env.BANK_URL ?? 'https://bank.example'));
