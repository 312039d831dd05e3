import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { Counterpost } from './counterpost';
import type { CounterpostStackProps } from './props/props';

export class CounterpostStack extends Stack {
  readonly counterpost: Counterpost;

  constructor(scope: Construct, props: CounterpostStackProps = {}) {
    // A mode that is wrong is listed with the other mistakes, and must not fail here as a stack's name.
    const isLive = props.mode === 'live';
    super(scope, `${props.name ?? 'Counterpost'}-${isLive ? 'live' : 'sandbox'}`, props);
    this.counterpost = new Counterpost(this, 'Counterpost', props);
    const { api, tables, saga, monitoring } = this.counterpost;
    const { restApiId, deploymentStage } = api.restApi;
    const gateway = `${restApiId}.execute-api.${this.region}.${this.urlSuffix}/${deploymentStage.stageName}`;
    const outputs = {
      // Without the trailing slash of `restApi.url`, so that paths can be appended.
      ApiUrl: `https://${props.domain?.name ?? gateway}`,
      RestApiId: restApiId,
      StageName: deploymentStage.stageName,
      StateTable: tables.state.tableName,
      JournalsTable: tables.journals.tableName,
      PartnersTable: tables.partners.tableName,
      StateMachineArn: saga.stateMachine.stateMachineArn,
      DeadLetterQueueUrl: saga.deadLetterQueue.queueUrl,
      AlarmTopicArn: monitoring.topic.topicArn,
      ...(props.hold && { Held: 'true' }),
    };
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { value });
  }
}
