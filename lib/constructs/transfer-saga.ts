import type { IGrantable } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { EVENT_KEYS } from '../../lambdas/events/layout';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import type { TaskName } from '../../lambdas/saga/definition';
import { type TransferConfig, transferSaga } from '../../lambdas/transfer/definition';
import { PRICING_KEYS } from '../../lambdas/pricing/layout';
import { importFrom } from './bundled-function';
import type { DeployedPartners } from './deployed-partners';
import { grantItems } from './grants';
import type { PartnerPort } from './partner';
import { Saga } from './saga/saga';
import type { Tables } from './tables';

/** What every part that works on transfers is built from. */
export interface TransferParts {
  readonly config: TransferConfig;
  readonly tables: Tables;
  readonly partners: DeployedPartners;
}

const PORT_OF_STEP: Readonly<Record<string, PartnerPort>> = {
  screen: 'screening',
  settle: 'settlement',
  payout: 'rail',
};

/** Lets a function add journals, and never change one. Customers' balances are a further right. */
export function grantPosting(
  { state, journals }: Tables,
  grantee: IGrantable,
  { toCustomers = false } = {},
): void {
  grantItems(journals, grantee, ['PutItem']);
  grantItems(
    state,
    grantee,
    ['UpdateItem'],
    [LEDGER_KEYS.totals, ...(toCustomers ? [LEDGER_KEYS.account] : [])],
  );
}

/** The transfer's saga, with the least that each of its functions needs. */
export class TransferSaga extends Saga {
  constructor(scope: Construct, id: string, { config, tables, partners }: TransferParts) {
    const program = (task?: TaskName): string => {
      const step = task && 'step' in task ? task.step : undefined;
      const setup = partners.setupSource(partners.on(PORT_OF_STEP[step ?? '']), step);
      return `${importFrom('transfer/program', 'transferProgram')}${setup}const program = transferProgram(setup);`;
    };
    super(scope, id, {
      definition: transferSaga(config),
      program,
      table: tables.state,
      environment: tables.environment,
    });

    for (const [step, port] of Object.entries(PORT_OF_STEP)) {
      partners.grant(this.step(step), partners.on(port), 'send');
      if (step !== 'screen') partners.grant(this.compensation(step), partners.on(port), 'undo');
    }
    // Payout and its recall post only when the rail pays a transfer that was given up.
    for (const step of ['reserve', 'swap', 'settle', 'payout']) {
      for (const lambda of [this.step(step), this.compensation(step)]) {
        grantPosting(tables, lambda, { toCustomers: step === 'reserve' });
      }
    }
    grantPosting(tables, this.step('complete'));

    const mirroring = ['reserve', 'swap', 'settle'].map((step) => this.compensation(step));
    for (const lambda of [...mirroring, this.step('settle')])
      grantItems(tables.journals, lambda, ['GetItem']);
    for (const lambda of [
      ...mirroring,
      this.step('complete'),
      this.ending,
      this.deadLetterConsumer,
      this.sweeper,
    ]) {
      grantItems(tables.state, lambda, ['PutItem'], [EVENT_KEYS.event]);
    }
    grantItems(tables.state, this.step('settle'), ['GetItem'], [PRICING_KEYS.market]);
    grantItems(tables.state, this.sweeper, ['Query'], [LEDGER_KEYS.totals, LEDGER_KEYS.checkpoints]);
    grantItems(tables.state, this.sweeper, ['PutItem'], [LEDGER_KEYS.checkpoints]);
  }
}
