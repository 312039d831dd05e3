import { pointAtEmulator } from '../../../local/environment';
import { readStack } from '../../../lib/cli/stack-file';

declare const jestProject: 'unit' | 'aws' | 'e2e';

if (jestProject === 'e2e') {
  const { awsEndpoint, stepFunctionsEndpoint } = readStack(process.env.COUNTERPOST_TEST_STACK!)!;
  pointAtEmulator(awsEndpoint);
  if (stepFunctionsEndpoint) process.env.AWS_ENDPOINT_URL_SFN = stepFunctionsEndpoint;
} else {
  // Nothing listens on port 1, so a unit test that calls AWS by mistake fails at once.
  pointAtEmulator(jestProject === 'aws' ? process.env.COUNTERPOST_TEST_ENDPOINT! : 'http://127.0.0.1:1');
  const dynamo = process.env.COUNTERPOST_TEST_DYNAMODB;
  if (jestProject === 'aws' && dynamo) process.env.AWS_ENDPOINT_URL_DYNAMODB = dynamo;
}

// The CDK's own check of a template takes most of a synth. The end-to-end stack still gets it, and cfn-lint the rest.
process.env.CDK_VALIDATION ??= 'false';
process.env.POWERTOOLS_LOG_LEVEL ??= 'SILENT';
process.env.POWERTOOLS_METRICS_DISABLED ??= 'true';
