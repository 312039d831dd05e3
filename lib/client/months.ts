import type * as api from '../../lambdas/api/types';
import { Listing, type ReadOptions } from './listing';
import { type CallOptions, type Query, route, type Transport } from './transport';

/** The months of the books, each named as `2026-11`. */
export class Months {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Newest first. */
  list(query?: api.Paging, options?: ReadOptions): Listing<api.Month> {
    return new Listing(this.#transport, '/v1/ledger/months', query as Query | undefined, options);
  }

  /** With its figures, and what stands in the way of its close. */
  async get(month: string, options?: ReadOptions): Promise<api.MonthDetail> {
    const path = route`/v1/ledger/months/${month}`;
    return (await this.#transport.request<api.MonthDetail>('GET', path, options)).body;
  }

  /** It cannot be undone. A month that is already closed is left as it is. */
  async close(month: string, body: api.NewClose = {}, options?: CallOptions): Promise<api.MonthDetail> {
    const path = route`/v1/ledger/months/${month}/close`;
    return (await this.#transport.request<api.MonthDetail>('POST', path, { ...options, body })).body;
  }
}
