import { LambdaClient, paginateListFunctions } from '@aws-sdk/client-lambda';
import { stack } from '../support/stack';

const lambda = new LambdaClient({});

/** The sandbox stack's function whose description starts with these words. */
export async function functionDescribed(words: string) {
  for await (const { Functions: page = [] } of paginateListFunctions({ client: lambda }, {})) {
    const found = page.find(
      ({ Description, FunctionName }) =>
        Description?.startsWith(words) && FunctionName?.startsWith(stack.stackName),
    );
    if (found) return found;
  }
  throw new Error(`No function is described as "${words}".`);
}
