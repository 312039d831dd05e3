import { resolve } from 'node:path';
import { Counterpost } from '../client';
import { CliError, EXIT, usageError } from '../output/errors';
import type { Host } from './host';
import { type LocalStack, readStack, stackFile } from './stack-file';

export type Role = 'client' | 'operator' | 'approver';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$|\.localhost$/;

export function stateFolder(host: Host): string {
  return resolve(host.cwd(), host.env.COUNTERPOST_STATE_DIR || '.local');
}

/** The stack that the environment names, or else the local one. A local key goes only to the local stack. */
export function connect(host: Host, role: Role): Counterpost {
  const [url, key] = [host.env.COUNTERPOST_URL?.trim(), host.env.COUNTERPOST_KEY?.trim()];
  if (url) {
    if (!key)
      throw usageError(`COUNTERPOST_URL is set and COUNTERPOST_KEY is not. Set it to your ${role} key.`);
    if (URL.canParse(url) && new URL(url).protocol === 'http:' && !LOOPBACK.test(new URL(url).hostname))
      throw usageError(
        'COUNTERPOST_URL starts with http://, which would send the key in the clear. Use https://.',
      );
    return clientFor(url, key);
  }
  const stack = localStack(host, 'Set COUNTERPOST_URL and COUNTERPOST_KEY, or run counterpost local up.');
  const { clientKey, operatorKey, approverKey = operatorKey } = stack;
  return clientFor(
    stack.apiUrl,
    key || { client: clientKey, operator: operatorKey, approver: approverKey }[role],
  );
}

/** `remedy` is for when there is none. */
export function localStack(host: Host, remedy: string): LocalStack {
  const file = stackFile(stateFolder(host));
  let stack: LocalStack | undefined;
  try {
    stack = readStack(file);
  } catch (error) {
    throw usageError(
      `Cannot read ${file}: ${(error as Error).message}. Run counterpost local up to write it.`,
    );
  }
  if (stack) return stack;
  throw new CliError('no_stack', `No stack is named, and there is no ${file}. ${remedy}`, EXIT.usage);
}

function clientFor(url: string, key: string): Counterpost {
  try {
    return new Counterpost({ url, key });
  } catch (error) {
    throw usageError((error as Error).message);
  }
}
