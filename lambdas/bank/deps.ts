import type { Service } from '../transfer/service';

/** What linking and reconciling work with: a `Service`, less the right to start executions. */
export type BankDeps = Omit<Service, 'control' | 'steps'>;
