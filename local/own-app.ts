import { join } from 'node:path';
import { type Deployment, deployApp } from './deploy';
import { pointAtEmulator } from './environment';
import { lastingEmulator } from './lifecycle';
import type { Progress } from './report';

export interface OwnDeployment extends Deployment {
  /** Points the AWS SDK at the emulator, and holds each output as `OUTPUT_<name>`. */
  readonly env: NodeJS.ProcessEnv;
}

/** Deploys any CDK app beside the sandbox stack, and leaves the emulator running. */
export async function deployOwnApp(options: {
  app: string;
  cwd: string;
  stateFolder: string;
  progress: Progress;
}): Promise<OwnDeployment> {
  const { endpoint } = await lastingEmulator(options.stateFolder, options.progress);
  const deployment = await deployApp(
    { endpoint, stateFolder: join(options.stateFolder, 'own-app') },
    options,
  );
  const outputs = Object.entries(deployment.outputs).map(
    ([name, value]) => [`OUTPUT_${name}`, value] as const,
  );
  return { ...deployment, env: pointAtEmulator(endpoint, Object.fromEntries(outputs)) };
}

export function exportLines(env: NodeJS.ProcessEnv): string[] {
  const quoted = (value = ''): string => `'${value.replaceAll("'", String.raw`'\''`)}'`;
  return [
    // Either would outrank the dummy credentials, or be sent with them.
    'unset AWS_PROFILE AWS_SESSION_TOKEN',
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quoted(value)}`),
  ];
}
