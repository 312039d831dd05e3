import {
  DeleteObjectCommand,
  GetBucketLifecycleConfigurationCommand,
  GetBucketNotificationConfigurationCommand,
  type S3Client,
} from '@aws-sdk/client-s3';
import { randomUUID } from 'node:crypto';
import { hasName } from '../../store/aws';
import { type Checkable, checked, type CheckSubject, failed, type Finding, passed } from '../checks';
import type { AdapterContext } from '../ports';
import { BankBucket, type StagedFile } from './bucket';
import { BUCKET_RESOURCE, INBOUND_PREFIX, PAYMENT_FILES, PROBE_FILES, type SepaOptions } from './definition';
import { bankS3 } from './status-adapter';

const DAY_SECONDS = 86_400;
const ACCESS_REMEDY = "Check the bucket's name, its policy and its key's policy.";

export function createAdapter(options: SepaOptions, { resources }: AdapterContext, s3 = bankS3()): Checkable {
  const bucket = resources[BUCKET_RESOURCE] ?? '';
  return {
    checks: (subject) =>
      Promise.all([
        checked('written_once', ACCESS_REMEDY, () => writtenOnce(s3, bucket)),
        checked('lifecycle', ACCESS_REMEDY, () => lifecycle(s3, bucket, options, subject)),
        checked('inbox', ACCESS_REMEDY, () => inbox(s3, bucket, options)),
      ]),
  };
}

/** Plays a payment whose reply is lost, with a line of text that is outside both of the bank's folders. */
async function writtenOnce(s3: S3Client, name: string): Promise<Finding> {
  const bucket = new BankBucket(s3, name);
  const file = await bucket.stage(`${PROBE_FILES}${randomUUID()}.txt`, 'A test by counterpost doctor.');
  try {
    const flaw = await flawIn(bucket, file, () =>
      s3.send(new DeleteObjectCommand({ Bucket: name, Key: file.key })),
    );
    return flaw
      ? failed(
          flaw,
          'The rail could pay twice or refund a payment. Pause its corridors, and use a general purpose S3 bucket.',
        )
      : passed(
          'An upload stays hidden until it is completed, and completing it again brings no second file.',
        );
  } finally {
    await bucket.discard(file);
    await bucket.destroy(file.key);
  }
}

async function flawIn(
  bucket: BankBucket,
  file: StagedFile,
  collect: () => Promise<unknown>,
): Promise<string | undefined> {
  if (await bucket.holds(file.key)) return 'An upload could be seen before it was completed.';
  if (!(await bucket.isStillStaged(file))) return 'An open upload was reported as gone.';
  await bucket.publish(file);
  if (!(await bucket.holds(file.key))) return 'A completed upload was not listed.';
  if (await bucket.isStillStaged(file)) return 'A completed upload was reported as still open.';
  await collect();
  await bucket.publish(file);
  return (await bucket.holds(file.key))
    ? 'Completing an upload again brought back a collected file.'
    : undefined;
}

async function lifecycle(
  s3: S3Client,
  bucket: string,
  { outboundPrefix }: SepaOptions,
  { timing }: CheckSubject,
): Promise<Finding> {
  const { Rules: rules = [] } = await s3
    .send(new GetBucketLifecycleConfigurationCommand({ Bucket: bucket }))
    .catch((error: unknown) => {
      if (hasName(error, 'NoSuchLifecycleConfiguration')) return { Rules: [] };
      throw error;
    });
  const payments = outboundPrefix + PAYMENT_FILES;
  const days = Math.min(
    ...rules.flatMap(({ Status, Filter, Prefix, AbortIncompleteMultipartUpload: abort }) => {
      const prefix = Filter?.Prefix ?? Filter?.And?.Prefix ?? Prefix ?? '';
      const applies = Status === 'Enabled' && (payments.startsWith(prefix) || prefix.startsWith(payments));
      return applies ? (abort?.DaysAfterInitiation ?? []) : [];
    }),
  );
  const needed = Math.ceil((timing.wait.deadlineSeconds + timing.undoWait.deadlineSeconds) / DAY_SECONDS);
  return days > needed
    ? passed(`No rule aborts a payment's upload within the ${needed} days of its deadlines.`)
    : failed(
        `A rule aborts uploads after ${days} days, so an unsent payment would look like a sent one.`,
        `Set its DaysAfterInitiation above ${needed}.`,
      );
}

async function inbox(
  s3: S3Client,
  bucket: string,
  { inboundPrefix = INBOUND_PREFIX }: SepaOptions,
): Promise<Finding> {
  const { LambdaFunctionConfigurations: notifications = [] } = await s3.send(
    new GetBucketNotificationConfigurationCommand({ Bucket: bucket }),
  );
  const isNotified = notifications.some(
    ({ Events, Filter }) =>
      Events?.includes('s3:ObjectCreated:*') &&
      Filter?.Key?.FilterRules?.some(
        ({ Name, Value }) => Name?.toLowerCase() === 'prefix' && Value === inboundPrefix,
      ),
  );
  return isNotified
    ? passed(`A function is told of each file under ${inboundPrefix}.`)
    : failed(
        `No function is told of files under ${inboundPrefix}, so the bank's answers go unread.`,
        "Something replaced the bucket's notifications. Add one for s3:ObjectCreated:* there, to the stack's Inbox reader.",
      );
}
