import type { IGrantable } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ERASURE_JOB, ERASURE_KIND } from '../../lambdas/erasure/layout';
import { STORED_KINDS } from '../../lambdas/kinds/layout';
import { BY_OWNER } from '../../lambdas/store/layout';
import { call, entry } from './entry';
import { grantIndexQuery, grantItems } from './grants';
import { JobFunction } from './jobs';
import type { TransferParts } from './transfer-saga';

/** Erases closed accounts' personal data. It is a function apart, so that the API needs none of its rights. */
export class Eraser extends Construct {
  constructor(
    scope: Construct,
    id: string,
    { tables, partners, api }: TransferParts & { readonly api: IGrantable },
  ) {
    super(scope, id);
    const rails = partners.on('rail').filter(({ binding }) => binding.grantErasure);
    const job = new JobFunction(this, 'Handler', {
      kind: ERASURE_JOB,
      state: tables.state,
      description: "Erases closed accounts' personal data",
      source: entry(call('erasure/eraser', 'eraserHandler', partners.setup(rails))),
      memoryMb: 512,
      environment: tables.environment,
    });
    job.grantEnqueue(api);
    const lambda = job.function;
    grantItems(tables.state, lambda, ['GetItem', 'BatchGetItem', 'Query', 'Scan']);
    grantIndexQuery(tables.state, lambda, [BY_OWNER]);
    grantIndexQuery(tables.journals, lambda, [BY_OWNER]);
    for (const { prefix, personal } of STORED_KINDS)
      if (personal !== 'none') grantItems(tables.state, lambda, ['UpdateItem'], [prefix]);
    grantItems(tables.state, lambda, ['DeleteItem'], [ERASURE_KIND.prefix]);
    partners.grant(lambda, rails, 'ask');
    for (const { binding } of rails) binding.grantErasure?.(lambda);
  }
}
