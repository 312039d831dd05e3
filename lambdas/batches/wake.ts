import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { AWS_CLIENT_CONFIG } from '../store/aws';
import { logger } from '../telemetry/telemetry';
import { SENDER_VARIABLE } from './names';

let client: LambdaClient | undefined;

/** Spares a batch the wait for the sender's next scheduled run, which makes up for a wake-up that is lost. */
export async function wakeSender(batchId: string): Promise<void> {
  const name = process.env[SENDER_VARIABLE];
  if (!name) return;
  try {
    client ??= new LambdaClient(AWS_CLIENT_CONFIG);
    await client.send(
      new InvokeCommand({
        FunctionName: name,
        InvocationType: 'Event',
        Payload: JSON.stringify({ batchId }),
      }),
    );
  } catch (error) {
    logger.warn('The sender was not woken, and will find the batch within a minute', { batchId, error });
  }
}
