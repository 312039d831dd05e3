import { resolve } from 'node:path';
import type { Counterpost } from '../client';
import { EXIT } from '../output/errors';
import { printable, printableJson } from '../output/text';
import { connect, type Role } from './connection';
import type { Host } from './host';

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_EVERY_MS = { terminal: 100, log: 5_000 };

/** What every command works with. Results go to standard output; notes and progress to standard error. */
export class Context {
  json = false;
  exitCode: number = EXIT.ok;
  private progressAt = Date.now();
  private isProgressShown = false;

  constructor(readonly host: Host) {}

  /** `role` picks a key of the local stack. COUNTERPOST_KEY is used whatever the role. */
  client(role: Role): Counterpost {
    return connect(this.host, role);
  }

  path(file: string): string {
    return resolve(this.host.cwd(), file);
  }

  /** Prints `value` under `--json`, and otherwise the lines. Control codes in either are escaped. */
  result(value: unknown, lines: () => readonly string[]): void {
    this.clearProgress();
    this.host.stdout.write(`${this.json ? printableJson(value) : lines().map(printable).join('\n')}\n`);
  }

  note(...lines: string[]): void {
    this.clearProgress();
    this.host.stderr.write(`${lines.map(printable).join('\n')}\n`);
  }

  /** One line that a terminal keeps up to date, and that a log gets now and then. */
  progress(message: string): void {
    const { stderr } = this.host;
    if (Date.now() - this.progressAt < PROGRESS_EVERY_MS[stderr.isTTY ? 'terminal' : 'log']) return;
    this.progressAt = Date.now();
    this.isProgressShown = stderr.isTTY === true;
    stderr.write(stderr.isTTY ? CLEAR_LINE + printable(message) : `${printable(message)}\n`);
  }

  clearProgress(): void {
    if (this.isProgressShown) this.host.stderr.write(CLEAR_LINE);
    this.isProgressShown = false;
  }
}
