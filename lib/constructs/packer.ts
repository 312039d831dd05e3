import { Grant } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { BOOKS_KEYS, PACK_BUCKET_VARIABLE, PACK_JOB } from '../../lambdas/books/layout';
import { CASE_KEY } from '../../lambdas/cases/layout';
import { LEDGER_KEYS } from '../../lambdas/ledger/layout';
import { BY_STATUS } from '../../lambdas/store/layout';
import { call, entry } from './entry';
import { grantIndexQuery, grantItems } from './grants';
import { JobFunction } from './jobs';
import { grantJournalsByDay, type Sealer } from './sealer';
import type { TransferParts } from './transfer-saga';

interface PackerProps extends TransferParts {
  readonly api: LambdaFunction;
  readonly sealer: Sealer;
}

/** Writes each closed month's pack into a bucket, which the API serves it from. */
export class Packer extends Construct {
  constructor(scope: Construct, id: string, { tables, partners, api, sealer }: PackerProps) {
    super(scope, id);
    const bucket = new Bucket(this, 'Packs', {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      versioned: true,
    });
    const job = new JobFunction(this, 'Handler', {
      kind: PACK_JOB,
      state: tables.state,
      description: "Writes a closed month's pack",
      source: entry(call('books/pack/packer', 'packerHandler', partners.setup([]))),
      memoryMb: 1024,
      environment: tables.environment,
    });
    const lambda = job.function;
    job.grantEnqueue(api);
    const resourceArns = [bucket.arnForObjects('*')];
    for (const grantee of [lambda, api]) {
      grantee.addEnvironment(PACK_BUCKET_VARIABLE, bucket.bucketName);
      Grant.addToPrincipal({ grantee, actions: ['s3:GetObject'], resourceArns });
    }
    Grant.addToPrincipal({ grantee: lambda, actions: ['s3:PutObject'], resourceArns });
    sealer.grantRead(lambda);
    grantJournalsByDay(tables, lambda);
    // Until an upgrade has indexed the journals by day, a listing scans.
    grantItems(tables.journals, lambda, ['Scan']);
    grantItems(tables.state, lambda, ['Query'], [BOOKS_KEYS.close, LEDGER_KEYS.checkpoints]);
    grantItems(tables.state, lambda, ['GetItem'], [LEDGER_KEYS.monthLock]);
    grantItems(tables.state, lambda, ['GetItem', 'PutItem'], [BOOKS_KEYS.pack]);
    grantItems(tables.state, lambda, ['BatchGetItem'], [CASE_KEY]);
    grantIndexQuery(tables.state, lambda, [BY_STATUS]);
  }
}
