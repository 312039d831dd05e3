import { openEmulator } from '../../../local/emulator';
import { showProgress } from '../../../local/report';
import { stopAfterRun } from './stop';

export default async function startEmulator() {
  const emulator = await openEmulator({ progress: showProgress });
  stopAfterRun(emulator);
  process.env.COUNTERPOST_TEST_ENDPOINT = emulator.endpoint;
  // Most requests are DynamoDB's, which are much quicker without the emulator's gateway.
  const dynamo = await openEmulator({ dynamoDbOnly: true });
  stopAfterRun(dynamo);
  process.env.COUNTERPOST_TEST_DYNAMODB = dynamo.endpoint;
}
