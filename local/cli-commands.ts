import type { Command } from 'commander';
import { stateFolder } from '../lib/cli/connection';
import type { Context } from '../lib/cli/context';
import { examples, inputFile } from '../lib/cli/options';
import { stackFile } from '../lib/cli/stack-file';
import { fields } from '../lib/output/text';
import { showProgress } from './report';
import type { SandboxOptions } from './sandbox-options';

/* eslint-disable @typescript-eslint/no-require-imports */
/** These bring the AWS SDK, which the other commands should not wait for. */
const load = {
  demo: () => require('./demo') as typeof import('./demo'),
  lifecycle: () => require('./lifecycle') as typeof import('./lifecycle'),
  ownApp: () => require('./own-app') as typeof import('./own-app'),
};
/* eslint-enable @typescript-eslint/no-require-imports */

export function addLocal(root: Command, context: Context): void {
  const local = root
    .command('local')
    .description('run the sandbox stack on this machine, with no AWS account');

  local
    .command('up')
    .description('start the emulator, deploy the sandbox to it and send two transfers (needs Python 3.10+)')
    .option('--no-demo', 'send no transfers, as under --json')
    .option('--controls', 'deploy with two-person approval, limits and guarded floats')
    .option('--express', 'deploy the saga as an Express workflow')
    .action(async ({ demo, ...sandbox }: { demo: boolean } & SandboxOptions) => {
      const folder = stateFolder(context.host);
      const stack = await load.lifecycle().up({ stateFolder: folder, sandbox, progress: showProgress });
      if (demo && !context.json) {
        showProgress('Sending two transfers');
        await load.demo().runDemo(stack);
      } else {
        const consoleUrl = `${stack.apiUrl}/console`;
        context.result({ ...stack, consoleUrl }, () => fields({ API: stack.apiUrl, Console: consoleUrl }));
      }
      context.note(
        '',
        `The URL and keys are in ${stackFile(folder)}. End it all with: counterpost local down`,
      );
    });

  local
    .command('deploy <app>')
    .description('deploy a CDK app of your own to the emulator, and print the shell lines that point at it')
    .addHelpText('after', examples('local deploy examples/tickets/app.ts'))
    .action(async (file: string) => {
      const { host } = context;
      const app = inputFile(context, file);
      const { deployOwnApp, exportLines } = load.ownApp();
      const deployed = await deployOwnApp({
        app,
        cwd: host.cwd(),
        stateFolder: stateFolder(host),
        progress: showProgress,
      });
      context.result(deployed, () => exportLines(deployed.env));
      context.note('The emulator is still running. End it with: counterpost local down');
    });

  local
    .command('down')
    .description("stop the emulator, and lose the stack's data")
    .action(async () => {
      const message = await load.lifecycle().down({ stateFolder: stateFolder(context.host) });
      context.result({ message }, () => message.split('\n'));
    });
}
