import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface Invocation {
  readonly functionName: string;
  /** The most that its process has had resident so far. */
  readonly peakMb: number;
  readonly queueMessages: number;
}

/** The invocations that have ended on an emulator that was started with `environment`. */
export class InvocationLog {
  readonly environment: NodeJS.ProcessEnv;

  constructor(private readonly file: string) {
    writeFileSync(file, '');
    const probe = pathToFileURL(join(__dirname, 'probe.mjs'));
    this.environment = { NODE_OPTIONS: `--import=${probe.href}`, COUNTERPOST_INVOCATION_LOG: file };
  }

  read(): Invocation[] {
    const lines = readFileSync(this.file, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Invocation);
  }
}
