import { cli, saved } from '../cli/run';

export const HEADER = 'name,phone,amount,receive_currency,reference';

/** `batches send --check --json` on this content. A later --amounts-in replaces the first. */
export const check = (content: string | Buffer, options = '') =>
  cli(`batches send ${saved(content)} --check --json --amounts-in EUR ${options}`.trim());
