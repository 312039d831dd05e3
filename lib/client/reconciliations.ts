import type * as api from '../../lambdas/api/types';
import { Listing, type ReadOptions } from './listing';
import { type Query, route, type Transport } from './transport';

/** Each float against its outside balance. */
export class Reconciliations {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Every float that has an outside balance, with its latest reconciliation. */
  async list(options?: ReadOptions): Promise<api.FloatStanding[]> {
    return (await this.#transport.request<api.Page<api.FloatStanding>>('GET', '/v1/reconciliations', options))
      .body.data;
  }

  /** One for each UTC day, newest first. */
  history(
    account: string,
    query?: { from?: string; to?: string } & api.Paging,
    options?: ReadOptions,
  ): Listing<api.Reconciliation> {
    return new Listing(
      this.#transport,
      route`/v1/reconciliations/${account}`,
      query as Query | undefined,
      options,
    );
  }

  /** Partners are read in the background: a float is done once its `triedAt` is no earlier than `requestedAt`. */
  async run(request: api.NewReconciliationRun = {}, options?: ReadOptions): Promise<api.ReconciliationRun> {
    const sent = { ...options, body: request };
    return (await this.#transport.request<api.ReconciliationRun>('PUT', '/v1/reconciliations', sent)).body;
  }
}
