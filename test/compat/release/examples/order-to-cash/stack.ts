import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { DurableTable, grantItems, LEDGER_KEYS, Saga } from 'counterpost';
import { orderToCash } from './definition';
import { KEYS, TABLE_VARIABLES } from './layout';

export class OrderToCashStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const journals = new DurableTable(this, 'Journals');
    const partners = new DurableTable(this, 'Partners');
    const saga = new Saga(this, 'Orders', {
      definition: orderToCash,
      program: require.resolve('./program'),
      environment: {
        [TABLE_VARIABLES.journals]: journals.tableName,
        [TABLE_VARIABLES.partners]: partners.tableName,
      },
    });

    for (const lambda of saga.functions) grantItems(saga.table, lambda, ['PutItem'], [KEYS.audit]);
    for (const lambda of saga.functionsOf('reserve_stock')) {
      grantItems(saga.table, lambda, ['UpdateItem'], [KEYS.stock]);
    }
    // Nobody may update or delete a journal.
    for (const lambda of saga.functionsOf('charge_customer')) {
      grantItems(journals, lambda, ['GetItem', 'PutItem']);
      grantItems(saga.table, lambda, ['UpdateItem'], [LEDGER_KEYS.totals]);
    }
    for (const { name } of orderToCash.steps.filter(({ name }) => name !== 'reserve_stock')) {
      for (const lambda of saga.functionsOf(name)) grantItems(partners, lambda, ['GetItem', 'PutItem']);
    }

    new CfnOutput(this, 'StateMachine', { value: saga.stateMachine.stateMachineArn });
    new CfnOutput(this, 'SagaTable', { value: saga.table.tableName });
    new CfnOutput(this, 'JournalsTable', { value: journals.tableName });
    new CfnOutput(this, 'PartnersTable', { value: partners.tableName });
  }
}
