import { Annotations } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as LambdaTarget } from 'aws-cdk-lib/aws-events-targets';
import { Grant } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { BALANCE_KEYS } from '../../lambdas/balances/layout';
import { RECONCILER_TIMEOUT_SECONDS, RECONCILER_VARIABLE } from '../../lambdas/balances/names';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import { MIGRATIONS_KEY } from '../../lambdas/migrations/layout';
import { RECONCILIATION_KEYS } from '../../lambdas/reconciliation/layout';
import { SAGA_KEYS } from '../../lambdas/saga/layout';
import { BY_DAY, BY_STATUS } from '../../lambdas/store/layout';
import { TREASURY_KEYS } from '../../lambdas/treasury/layout';
import type { Api } from './api';
import { BundledFunction } from './bundled-function';
import type { DeployedPartner } from './deployed-partners';
import { withCallbackUrl } from './callback-url';
import { call, entry } from './entry';
import { grantIndexQuery, grantItems } from './grants';
import { balancePropsOf, outsideBalanceWarnings } from './outside-balances';
import { grantPosting, type TransferParts } from './transfer-saga';

export interface ReconcilerProps extends TransferParts {
  readonly api: Api;
}

/** Holds each float against its outside balance. It can book a fee, and cannot pay or touch a customer's balance. */
export class Reconciler extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, props: ReconcilerProps) {
    super(scope, id);
    const { config, tables, partners, api } = props;
    const { outsideBalances = {}, corridors } = config;
    const all = [...partners.on('settlement'), ...partners.on('rail')];
    const byName = Object.fromEntries(all.map((partner) => [partner.name, partner]));
    for (const warning of outsideBalanceWarnings(outsideBalances, corridors, byName))
      Annotations.of(this).addWarningV2('counterpost:balance', warning);
    const asked = Object.values(outsideBalances).flatMap((sources) => sources.partners);
    const reporting = all
      .filter(({ name }) => asked.includes(name))
      .map((each) => this.forBalance(each, props));

    const lambda = (this.function = new BundledFunction(this, 'Handler', {
      description: 'Holds each float against its outside balance',
      source: entry(call('balances/reconciler', 'reconcilerHandler', partners.setup(reporting))),
      timeoutSeconds: RECONCILER_TIMEOUT_SECONDS,
      memoryMb: 1024,
      environment: tables.environment,
    }).function);
    // By then yesterday's blocks are final, and its statements whole. Lambda tries a failed run twice more.
    new Rule(this, 'Daily', {
      schedule: Schedule.cron({ hour: '2', minute: '0' }),
      targets: [new LambdaTarget(lambda, { event: RuleTargetInput.fromObject({}) })],
    });
    partners.grant(lambda, reporting, 'ask');
    this.grantTables(props, reporting.length > 0);

    grantItems(tables.state, api.function, ['PutItem'], Object.values(BALANCE_KEYS));
    Grant.addToPrincipal({
      grantee: api.function,
      actions: ['lambda:InvokeFunction'],
      resourceArns: [lambda.functionArn],
    });
    api.function.addEnvironment(RECONCILER_VARIABLE, lambda.functionName);
  }

  private forBalance(partner: DeployedPartner, { api, config }: ReconcilerProps): DeployedPartner {
    const { module = partner.module, secrets = Object.keys(partner.secrets) } = balancePropsOf(partner) ?? {};
    return {
      ...withCallbackUrl(partner, api, config.mode),
      module,
      secrets: Object.fromEntries(Object.entries(partner.secrets).filter(([name]) => secrets.includes(name))),
      writesRecords: [],
    };
  }

  private grantTables({ config, tables }: ReconcilerProps, booksFees: boolean): void {
    const { state, journals } = tables;
    const lambda = this.function;
    const { reconciliation, bankBalance } = BALANCE_KEYS;
    const { saga, case: cases } = SAGA_KEYS;
    const { match } = RECONCILIATION_KEYS;
    grantItems(state, lambda, ['GetItem'], [reconciliation, cases, match, MIGRATIONS_KEY]);
    grantItems(state, lambda, ['BatchGetItem'], [saga, cases, match]);
    grantItems(
      state,
      lambda,
      ['Query'],
      [reconciliation, bankBalance, saga, LEDGER_KEYS.totals, LEDGER_KEYS.checkpoints],
    );
    grantItems(state, lambda, ['PutItem'], [reconciliation, cases]);
    grantIndexQuery(state, lambda, [BY_STATUS]);
    grantItems(journals, lambda, ['BatchGetItem', 'Query', 'Scan']);
    grantIndexQuery(journals, lambda, [BY_DAY]);
    if (!booksFees) return;
    grantPosting(tables, lambda);
    const guarded = Object.keys(config.policy.floats).length > 0 ? [TREASURY_KEYS.float] : [];
    grantItems(state, lambda, ['UpdateItem'], [LEDGER_KEYS.monthLock, ...guarded]);
  }
}
