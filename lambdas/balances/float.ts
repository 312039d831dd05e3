import type { OutsideSources } from '../partners/definition';
import type { Books } from '../transfer/books';
import type { TransferSetup } from '../transfer/program';
import type { Records } from './records';

/** What reconciling works with: a `Service`, less the right to start executions. */
export type Reconciling = Books & Records & { readonly setup: TransferSetup };

/** A float that has an outside balance. */
export interface Float extends OutsideSources {
  readonly service: Reconciling;
  readonly account: string;
}

export function floatOf(service: Reconciling, account: string): Float | undefined {
  const { outsideBalances = {} } = service.config;
  const sources = Object.hasOwn(outsideBalances, account) ? outsideBalances[account] : undefined;
  return sources && { ...sources, service, account };
}
