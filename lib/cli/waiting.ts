import { Option } from 'commander';
import { type Counterpost, hasEnded, type Transfer, WaitTimeout } from '../client';
import { EXIT } from '../output/errors';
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

export function deadlineOf({ timeout = DEFAULT_SECONDS }: WaitingOptions): number {
  return Date.now() + timeout * 1000;
}

/** The transfer once it is at rest, or as it stands at the deadline. */
export async function atRest(
  client: Counterpost,
  transfer: Transfer,
  deadline: number,
  onChange?: (transfer: Transfer) => void,
): Promise<Transfer> {
  if (hasEnded(transfer)) return transfer;
  try {
    return await client.transfers.wait(transfer.id, { timeoutMs: deadline - Date.now(), onChange });
  } catch (error) {
    if (error instanceof WaitTimeout) return error.transfer;
    throw error;
  }
}

export function exitCodeOf(transfer: Transfer): number {
  if (!hasEnded(transfer)) return EXIT.underWay;
  return transfer.status === 'completed' ? EXIT.ok : EXIT.failed;
}
