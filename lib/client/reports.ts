import type * as api from '../../lambdas/api/types';
import type { ReadOptions } from './listing';
import type { Query, Transport } from './transport';

/** Figures from the ledger's totals. With no query they are as of now, or for this month so far. */
export class Reports {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** The trial balance by currency with its sums, and FX exposure. */
  balances(query?: { asOf?: string }, options?: ReadOptions): Promise<api.BalancesReport> {
    return this.#get('/v1/reports/balances', query, options);
  }

  safeguarding(query?: { asOf?: string }, options?: ReadOptions): Promise<api.SafeguardingReport> {
    return this.#get('/v1/reports/safeguarding', query, options);
  }

  profit(query?: api.ReportPeriod, options?: ReadOptions): Promise<api.ProfitReport> {
    return this.#get('/v1/reports/profit', query, options);
  }

  /** Each account's opening balance, movement and closing balance, and each day's net entries. */
  summary(query?: api.ReportPeriod, options?: ReadOptions): Promise<api.SummaryReport> {
    return this.#get('/v1/reports/summary', query, options);
  }

  /** Each day's volume and closing floats. */
  daily(query?: api.ReportPeriod, options?: ReadOptions): Promise<api.DailyReport> {
    return this.#get('/v1/reports/daily', query, options);
  }

  async #get<T>(path: string, query?: Query, options?: ReadOptions): Promise<T> {
    return (await this.#transport.request<T>('GET', path, { ...options, query })).body;
  }
}
