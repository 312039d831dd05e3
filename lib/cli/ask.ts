import { createInterface } from 'node:readline';
import type { Context } from './context';

/** Asks on the terminal. Anything but a yes is a no. */
export async function agrees({ host: { stdin, stderr } }: Context, question: string): Promise<boolean> {
  if (!stdin) return false;
  stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: stdin });
  for await (const line of lines) {
    lines.close();
    return /^y(es)?$/i.test(line.trim());
  }
  return false;
}
