import { App } from 'aws-cdk-lib';
import { OrderToCashStack } from './stack';

new OrderToCashStack(new App(), 'OrderToCash');
