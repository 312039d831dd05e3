import { STATUS_CODES } from 'node:http';
import { hasName } from '../store/aws';
import type { Refusal, RefusalKind } from '../store/request';

export interface FieldError {
  readonly field: string;
  readonly message: string;
}

/** An answer other than success. The message names the cause and the remedy. */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly extras: {
      errors?: readonly FieldError[];
      headers?: Record<string, string>;
      approvalId?: string;
    } = {},
  ) {
    super(detail);
  }

  /** As RFC 9457 gives it. */
  toResponse(): Response {
    const { status, code, message: detail, extras } = this;
    const body = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
    return new Response(JSON.stringify({ ...body, errors: extras.errors, approvalId: extras.approvalId }), {
      status,
      headers: { 'content-type': 'application/problem+json', ...extras.headers },
    });
  }
}

const STATUS_OF: Record<RefusalKind, number> = {
  invalid: 400,
  not_found: 404,
  conflict: 409,
  impossible: 422,
  unavailable: 503,
};

const OVERLOADS = [
  'Contended',
  'ThrottlingException',
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'TransactionInProgressException',
  'TimeoutError',
];

const SEND_AGAIN = 'It may have taken effect, so send it again with the same Idempotency-Key.';

export function invalidRequest(errors: readonly FieldError[], code = 'invalid_request'): Problem {
  const detail = errors.map(({ field, message }) => `${field} ${message}.`).join(' ');
  return new Problem(400, code, detail, { errors });
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (hasName(error, 'Refusal')) {
    const { kind, code, message, field } = error as Refusal;
    return new Problem(STATUS_OF[kind], code, message, {
      errors: field ? [{ field, message }] : undefined,
      headers: kind === 'unavailable' ? { 'retry-after': '60' } : undefined,
    });
  }
  if (hasName(error, ...OVERLOADS)) {
    const headers = { 'retry-after': '1' };
    return new Problem(503, 'busy', `The service is too busy to finish the request. ${SEND_AGAIN}`, {
      headers,
    });
  }
  return new Problem(500, 'internal_error', `The request failed on our side. ${SEND_AGAIN}`);
}
