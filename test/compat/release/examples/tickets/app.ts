import { App, CfnOutput, Stack } from 'aws-cdk-lib';
import { grantItems, Saga } from 'counterpost';
import { definition } from './saga';

const stack = new Stack(new App(), 'Tickets');
const saga = new Saga(stack, 'Saga', { definition, program: require.resolve('./saga') });

for (const lambda of saga.functionsOf('hold_seat')) grantItems(saga.table, lambda, ['UpdateItem'], ['show#']);
grantItems(saga.table, saga.step('take_payment'), ['UpdateItem'], ['wallet#']);
grantItems(saga.table, saga.step('issue_ticket'), ['PutItem'], ['ticket#']);

new CfnOutput(stack, 'Table', { value: saga.table.tableName });
new CfnOutput(stack, 'StateMachine', { value: saga.stateMachine.stateMachineArn });
