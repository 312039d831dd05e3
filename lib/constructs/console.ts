import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { type IRestApi, LambdaIntegration, Resource } from 'aws-cdk-lib/aws-apigateway';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { buildSync } from 'esbuild';
import type { ConsoleFile, ConsoleFiles } from '../../lambdas/console/handler';
import { BundledFunction, runtimeModule } from './bundled-function';
import { call, entry } from './entry';

export interface ConsoleProps {
  readonly restApi: IRestApi;
}

/** The operator console at `/console`: static files, from a function that can reach no data. */
export class Console extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { restApi }: ConsoleProps) {
    super(scope, id);
    const { bundlingRequired } = Stack.of(this);
    this.function = new BundledFunction(this, 'Handler', {
      description: "The operator console's files",
      source: bundlingRequired ? entry(call('console/handler', 'consoleHandler', bundleConsole())) : '',
      timeoutSeconds: 5,
      memoryMb: 128,
    }).function;

    const integration = new LambdaIntegration(this.function, { allowTestInvoke: false });
    // A proxying LambdaRestApi refuses `root.addResource`.
    const page = new Resource(this, 'Page', { parent: restApi.root, pathPart: 'console' });
    for (const resource of [page, page.addResource('{proxy+}')]) resource.addMethod('GET', integration);
  }
}

export function bundleConsole(): ConsoleFiles {
  const folder = runtimeModule('console/app');
  const bundled = (entry: string): string =>
    buildSync({
      entryPoints: [path.join(folder, entry)],
      bundle: true,
      write: false,
      format: 'esm',
      // esbuild reads no tsconfig.json inside node_modules, where an installed package is.
      tsconfigRaw: {},
      alias: { 'counterpost/client': path.join(__dirname, '../client') },
      jsx: 'automatic',
      jsxImportSource: 'preact',
      minify: true,
      logLevel: 'error',
    }).outputFiles[0]?.text ?? '';
  return {
    script: hashed('js', bundled('main.tsx')),
    styles: hashed('css', bundled('styles/index.css')),
    icon: hashed('svg', readFileSync(path.join(folder, 'icon.svg'), 'utf8')),
  };
}

function hashed(extension: string, text: string): ConsoleFile {
  return { name: `${createHash('sha256').update(text).digest('hex').slice(0, 16)}.${extension}`, text };
}
