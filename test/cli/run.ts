import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCli } from '../../lib/cli/program';
import { addLocal } from '../../local/cli-commands';

/** The working folder of every command, so that none finds the developer's own stack. */
export const folder = mkdtempSync(join(tmpdir(), 'counterpost-cli-'));

afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;

export function saved(content: string | Buffer) {
  const path = join(folder, `file-${files++}`);
  writeFileSync(path, content);
  return path;
}

/** Runs a command line in this process. A string is split at spaces. */
export async function cli(args: string | string[], env: Record<string, string> = {}) {
  const output = { stdout: '', stderr: '' };
  const code = await runCli(
    typeof args === 'string' ? args.split(' ') : args,
    {
      stdout: { write: (text) => (output.stdout += text) },
      stderr: { write: (text) => (output.stderr += text) },
      env,
      cwd: () => folder,
    },
    addLocal,
  );
  return { code, ...output, json: args.includes('--json') ? JSON.parse(output.stdout) : undefined };
}
