import { chart } from '../ledger/chart';
import type { OutsideSources } from '../partners/definition';
import { SETTLEMENT_CURRENCY } from '../pricing/definition';
import type { TransferDeps } from '../transfer/deps';
import type { TransferSetup } from '../transfer/program';
import type { Records } from './records';

/** What reconciling works with: a `Service`, less the right to start executions. */
export type Reconciling = TransferDeps & Records & { readonly setup: TransferSetup };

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

/** For the float of a wallet's gas, the float of its tokens. */
export function tokenFloatOf({ service, account, partners: [partner = ''] }: Float): string | undefined {
  const tokens = chart.chainFloat(SETTLEMENT_CURRENCY);
  return service.config.partners[partner]?.port === 'settlement' && account !== tokens ? tokens : undefined;
}
