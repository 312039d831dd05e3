import { Construct } from 'constructs';
import { SETTLEMENT_WATCH_JOB } from '../../lambdas/transfer/names';
import type { DeployedPartner } from './deployed-partners';
import { call, entry } from './entry';
import { grantItems } from './grants';
import { JobFunction } from './jobs';
import type { Saga } from './saga/saga';
import { grantPosting, type TransferParts } from './transfer-saga';

export interface SettlementWatchProps extends TransferParts {
  readonly saga: Saga;
  readonly settlements: readonly DeployedPartner[];
}

/** Books the settlements that conclude after they were written off. */
export class SettlementWatch extends Construct {
  constructor(scope: Construct, id: string, { tables, partners, saga, settlements }: SettlementWatchProps) {
    super(scope, id);
    const { function: watcher } = new JobFunction(this, 'Watcher', {
      kind: SETTLEMENT_WATCH_JOB,
      state: tables.state,
      description: 'Follows up written-off settlements',
      source: entry(call('transfer/settlement-watch', 'settlementWatchHandler', partners.setup(settlements))),
      environment: tables.environment,
    });
    saga.grantControl(watcher);
    partners.grant(watcher, settlements, 'undo');
    grantPosting(tables, watcher);
    grantItems(tables.journals, watcher, ['GetItem']);
  }
}
