export const EXIT = {
  ok: 0,
  /** The command ran and the answer is no: a refusal, a bad row, a difference in the books. */
  failed: 1,
  /** The command line or the settings are wrong. Nothing was sent. */
  usage: 2,
  /** The stack gave no answer. A request may have taken effect. */
  unreachable: 3,
  /** A transfer that was waited for has not ended. It has not failed. */
  underWay: 4,
  /** The request is held, and takes effect if a second person approves it. */
  awaitingApproval: 5,
} as const;

/** A failure whose message says what to do. `details` join it in the output of `--json`. */
export class CliError extends Error {
  override readonly name = 'CliError';

  constructor(
    readonly code: string,
    message: string,
    readonly exitCode: number = EXIT.failed,
    readonly details: { readonly lines?: readonly string[]; readonly json?: object } = {},
  ) {
    super(message);
  }
}

export function usageError(message: string): CliError {
  return new CliError('usage', message, EXIT.usage);
}
