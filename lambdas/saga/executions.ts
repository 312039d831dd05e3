import { SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { AWS_CLIENT_CONFIG, hasName, requiredVariable } from '../store/aws';
import { type ExecutionState, STATE_MACHINE_VARIABLE, WAKE_UPS_VARIABLE } from './definition';

export interface WakeUp {
  readonly id: string;
  /** Ask the partner even if the next poll is not due. */
  readonly hasNews?: boolean;
}

export interface Executions {
  /** Starts the execution of a saga's epoch. Doing so twice starts one on Standard, and two on Express. */
  start(state: ExecutionState): Promise<void>;
  /** Has a waiting saga ask its partner, with no execution. Without it, an execution is started to ask. */
  wake?(wakeUp: WakeUp): Promise<void>;
}

export function stepFunctionsExecutions(
  stateMachineArn = requiredVariable(STATE_MACHINE_VARIABLE),
  client = new SFNClient(AWS_CLIENT_CONFIG),
): Executions {
  // The queue in the environment belongs to the state machine in the environment.
  const queueUrl = stateMachineArn === process.env[STATE_MACHINE_VARIABLE] && process.env[WAKE_UPS_VARIABLE];
  return {
    async start(state) {
      const name = `${state.id}-${state.epoch}`;
      try {
        await client.send(new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(state) }));
      } catch (error) {
        if (!hasName(error, 'ExecutionAlreadyExists')) throw error;
      }
    },
    ...(queueUrl && { wake: wakeUpSender(queueUrl) }),
  };
}

function wakeUpSender(queueUrl: string): (wakeUp: WakeUp) => Promise<void> {
  const client = new SQSClient(AWS_CLIENT_CONFIG);
  return async (wakeUp) => {
    await client.send(new SendMessageCommand({ QueueUrl: queueUrl, MessageBody: JSON.stringify(wakeUp) }));
  };
}
