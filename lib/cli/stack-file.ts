import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface StackKeys {
  readonly clientKey: string;
  /** Belongs to another tenant than `clientKey`. */
  readonly otherClientKey: string;
  /** Has every scope. */
  readonly operatorKey: string;
  /** A second person's, with every scope. Only under `--controls`. */
  readonly approverKey?: string;
}

/** The content of stack.json. */
export interface LocalStack extends StackKeys {
  /** Has no trailing slash. */
  readonly apiUrl: string;
  readonly awsEndpoint: string;
  /** Set when Step Functions runs apart from the other services. */
  readonly stepFunctionsEndpoint?: string;
  readonly stackName: string;
  readonly outputs: Readonly<Record<string, string>>;
}

export function stackFile(stateFolder: string): string {
  return join(stateFolder, 'stack.json');
}

export function readStack(file: string): LocalStack | undefined {
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as LocalStack) : undefined;
}

export function writeStack(file: string, stack: LocalStack): void {
  // Renamed into place, since other commands read the file while the stack is redeployed.
  writeFileSync(`${file}.draft`, `${JSON.stringify(stack, null, 2)}\n`, { mode: 0o600 });
  renameSync(`${file}.draft`, file);
}
