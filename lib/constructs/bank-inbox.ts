import { CfnOutput, Duration, RemovalPolicy } from 'aws-cdk-lib';
import { AnyPrincipal, ArnPrincipal, Effect, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import type { Bank } from './bank';
import type { BankInboxSettings } from './props/props';

interface BankInboxProps extends Partial<BankInboxSettings> {
  readonly bank: Bank;
}

const PREFIX = 'inbox/';
// The reader keeps a copy of its own. This is how long a stack may be down without losing a file.
const KEPT_DAYS = 90;

/** The bank's own channel. Its files move money with no second person, so only the named role may write here. */
export class BankInbox extends Construct {
  constructor(scope: Construct, id: string, { bank, writerRoleArn }: BankInboxProps) {
    super(scope, id);
    const kept = Duration.days(KEPT_DAYS);
    const bucket = new Bucket(this, 'Files', {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      // A bank may use one name every day, and overwrite a file that has not been read yet.
      versioned: true,
      lifecycleRules: [
        { expiration: kept, noncurrentVersionExpiration: kept, abortIncompleteMultipartUploadAfter: kept },
      ],
      removalPolicy: RemovalPolicy.RETAIN,
    });
    const inbox = bucket.arnForObjects(`${PREFIX}*`);
    const denied = {
      effect: Effect.DENY,
      principals: [new AnyPrincipal()],
      resources: [bucket.arnForObjects('*')],
    };
    const statements = [
      {
        ...denied,
        actions: ['s3:PutObject'],
        conditions: writerRoleArn ? { ArnNotEquals: { 'aws:PrincipalArn': writerRoleArn } } : undefined,
      },
      { ...denied, actions: ['s3:DeleteObjectVersion', 's3:ReplicateObject'] },
      // A file anywhere else would never be read.
      { ...denied, actions: ['s3:PutObject'], resources: undefined, notResources: [inbox] },
    ];
    for (const statement of statements) bucket.addToResourcePolicy(new PolicyStatement(statement));
    if (writerRoleArn) {
      const actions = ['s3:PutObject', 's3:AbortMultipartUpload'];
      const principals = [new ArnPrincipal(writerRoleArn)];
      bucket.addToResourcePolicy(new PolicyStatement({ principals, actions, resources: [inbox] }));
    }
    bank.receiveFrom(bucket, PREFIX);
    new CfnOutput(this, 'Address', { key: 'BankInbox', value: bucket.s3UrlForObject(PREFIX) });
  }
}
