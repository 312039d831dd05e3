export interface FieldError {
  readonly field: string;
  readonly message: string;
}

// These 503s wait for an operator, which takes longer than any retry.
const LASTING_CODES = ['corridor_paused', 'rate_unavailable'];

/** The API answered, and said no. Branch on `code`; the message names the cause and the remedy. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  readonly errors: readonly FieldError[];

  constructor(
    readonly status: number,
    /** The whole RFC 9457 body, or `{}` if a gateway answered with something else. */
    readonly problem: {
      readonly code?: string;
      readonly detail?: string;
      readonly errors?: FieldError[];
      readonly approvalId?: string;
    },
    /** After a 5xx the request may have taken effect. Sending it again under this key is safe. */
    readonly idempotencyKey?: string,
  ) {
    super(problem.detail ?? `The server answered ${status}. Check that the URL is a Counterpost API's.`);
    this.code = problem.code ?? `http_${status}`;
    this.errors = problem.errors ?? [];
  }

  /** The approval that the request waits for, or that was rejected or expired. */
  get approvalId(): string | undefined {
    return this.problem.approvalId;
  }

  /** The API turned the request down, as opposed to failing part of the way through it. */
  get isRefusal(): boolean {
    return this.status < 500 || LASTING_CODES.includes(this.code);
  }
}

/** No usable answer came. The request may have taken effect: send it again under `idempotencyKey`. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    message: string,
    readonly idempotencyKey?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The request may have taken effect. */
export function isUncertain(error: unknown): error is ApiError | ConnectionError {
  return error instanceof ConnectionError || (error instanceof ApiError && !error.isRefusal);
}

/** The API turned down this one request, and may well take the next. */
export function isRefusalOfOne(error: unknown): error is ApiError {
  return error instanceof ApiError && [400, 404, 409, 422].includes(error.status);
}
