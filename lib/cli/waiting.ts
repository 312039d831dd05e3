import { Option } from 'commander';
import { type Counterpost, hasEnded, type Transfer, WaitTimeout } from '../client';
import { EXIT } from '../output/errors';
import type { Context } from './context';
import { wholeNumber } from './options';

export interface WaitingOptions {
  readonly wait?: boolean;
  readonly timeout?: number;
}

const DEFAULT_SECONDS = 120;

export function waitOption(): Option {
  return new Option('--wait', 'wait for the ending, or for a case to open');
}

export function timeoutOption(): Option {
  return new Option('--timeout <seconds>', `stop waiting after this long (default: ${DEFAULT_SECONDS})`)
    .argParser(wholeNumber(0, 604_800))
    .implies({ wait: true });
}

/** With `--wait`, the transfer once it has ended or needs an operator, or as it stands at the timeout. */
export async function followed(
  context: Context,
  client: Counterpost,
  transfer: Transfer,
  { wait, timeout = DEFAULT_SECONDS }: WaitingOptions,
): Promise<Transfer> {
  if (!wait || hasEnded(transfer)) return transfer;
  const onChange = ({ status, timeline }: Transfer): void => {
    const latest = timeline.at(-1);
    context.progress(latest ? `${status}: ${latest.step} ${latest.event}` : status);
  };
  try {
    return await client.transfers.wait(transfer.id, { timeoutMs: timeout * 1000, onChange });
  } catch (error) {
    if (error instanceof WaitTimeout) return error.transfer;
    throw error;
  }
}

export function exitCodeOf(transfer: Transfer): number {
  if (!hasEnded(transfer)) return EXIT.underWay;
  return transfer.status === 'completed' ? EXIT.ok : EXIT.failed;
}
