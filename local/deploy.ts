import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { mkdirSync, readFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { run } from './command';
import { ACCOUNT, childEnvironment, clientConfig, REGION } from './environment';
import { PACKAGE_ROOT } from './paths';
import { LocalError, type Progress } from './report';

export interface DeployTarget {
  readonly endpoint: string;
  /** Receives cdk.out, so deploy one app at a time from each folder. */
  readonly stateFolder: string;
}

export interface DeployOptions {
  /** A CDK app with one stack: a .js file, or a .ts file where tsx is installed. */
  readonly app: string;
  /** More variables for the app. */
  readonly env?: NodeJS.ProcessEnv;
  /** The folder whose cdk.json gives the context. @default Counterpost's own */
  readonly cwd?: string;
  readonly progress?: Progress;
}

export interface Deployment {
  readonly stackName: string;
  readonly outputs: Readonly<Record<string, string>>;
  /** The stack's REST API on the emulator, with no trailing slash. Empty if it has none. */
  readonly apiUrl: string;
}

/** Runs the real `cdk bootstrap`, if this emulator has not had it, then `cdk synth` and `cdk deploy`. */
export async function deployApp(target: DeployTarget, options: DeployOptions): Promise<Deployment> {
  const { endpoint, stateFolder } = target;
  const assembly = join(stateFolder, 'cdk.out');
  const outputsFile = join(stateFolder, 'outputs.json');
  const env = { ...childEnvironment(endpoint), CDK_HOME: join(stateFolder, 'cdk-home'), ...options.env };
  const cli = [process.execPath, require.resolve('aws-cdk/bin/cdk')] as const;
  // Away from any cdk.json, bootstrap does not synthesize an app that it has no use for.
  const cdk = (command: string, args: string[], cwd = stateFolder): Promise<string> =>
    run(`run cdk ${command}`, [...cli, command, ...args, '--no-notices', '--no-color'], { cwd, env });
  mkdirSync(stateFolder, { recursive: true });

  const bootstrapped = await isBootstrapped(endpoint);
  options.progress?.(`${bootstrapped ? '' : 'cdk bootstrap, and '}cdk synth (bundling the Lambdas)`);
  const synthArgs = ['--app', appCommand(options.app), '--output', assembly, '--quiet'];
  // Both are awaited even if one fails, so that nothing still writes to the folder when the caller removes it.
  const results = await Promise.allSettled([
    cdk('synth', synthArgs, options.cwd ?? PACKAGE_ROOT),
    bootstrapped || cdk('bootstrap', [`aws://${ACCOUNT}/${REGION}`]),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;

  options.progress?.('cdk deploy');
  await cdk('deploy', ['--app', assembly, '--require-approval', 'never', '--outputs-file', outputsFile]);
  const stacks = JSON.parse(readFileSync(outputsFile, 'utf8')) as Record<string, Record<string, string>>;
  const [stackName = '', outputs = {}] = Object.entries(stacks)[0] ?? [];
  const { RestApiId: apiId, StageName: stage } = outputs;
  return { stackName, outputs, apiUrl: apiId ? `${endpoint}/_aws/execute-api/${apiId}/${stage}` : '' };
}

function appCommand(app: string): string {
  const loader = extname(app) === '.ts' ? ['--require', typeScriptLoader()] : [];
  // The CLI hands this line to a shell, after stripping the quotes off one that starts with a quote.
  const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
  return `exec ${[process.execPath, ...loader, resolve(app)].map(quoted).join(' ')}`;
}

function typeScriptLoader(): string {
  try {
    return require.resolve('tsx/cjs');
  } catch {
    throw new LocalError(
      'A .ts app needs tsx. Run npm install --save-dev tsx, or name the compiled .js file.',
    );
  }
}

async function isBootstrapped(endpoint: string): Promise<boolean> {
  const client = new CloudFormationClient(clientConfig(endpoint));
  try {
    const { Stacks: stacks = [] } = await client.send(new DescribeStacksCommand({}));
    return stacks.some(
      (stack) => stack.StackName === 'CDKToolkit' && stack.StackStatus === 'CREATE_COMPLETE',
    );
  } finally {
    client.destroy();
  }
}
