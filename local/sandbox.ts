import { extname, join } from 'node:path';
import { deployApp, type DeployOptions, type DeployTarget } from './deploy';
import { fundSandboxFloats } from './floats';
import { ensureKeys } from './keys';
import { environmentOf, type SandboxOptions } from './sandbox-options';
import { type LocalStack, readStack, stackFile, writeStack } from '../lib/cli/stack-file';

/** Deploys a Counterpost stack (the sandbox, unless `app` names another), makes its keys and writes stack.json. */
export async function deployStack(
  target: DeployTarget,
  { sandbox = {}, ...options }: Partial<DeployOptions> & { readonly sandbox?: SandboxOptions } = {},
): Promise<LocalStack> {
  const app = options.app ?? join(__dirname, `app${extname(__filename)}`);
  const env = { ...environmentOf(sandbox), ...options.env };
  const { stackName, outputs, apiUrl } = await deployApp(target, { ...options, app, env });
  const file = stackFile(target.stateFolder);
  const keys = await ensureKeys(target.endpoint, outputs.StateTable ?? '', readStack(file), sandbox);
  if (sandbox.controls && !options.app)
    await fundSandboxFloats(target.endpoint, {
      state: outputs.StateTable ?? '',
      journals: outputs.JournalsTable ?? '',
    });
  const stack = { apiUrl, awsEndpoint: target.endpoint, ...keys, stackName, outputs };
  writeStack(file, stack);
  return stack;
}
