export type * from '../../lambdas/api/types';
export { Counterpost } from './counterpost';
export { ApiError, ConnectionError, type FieldError } from './errors';
export type { Listing, ReadOptions } from './listing';
export type { CallOptions, ClientOptions, Method, Reply, RequestOptions } from './transport';
export { hasEnded, needsOperator, type WaitOptions, WaitTimeout } from './wait';
export { InvalidWebhook, type ReceivedWebhook, verifyWebhook } from './webhooks';
