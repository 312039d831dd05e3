import { S3Client } from '@aws-sdk/client-s3';
import { AWS_CLIENT_CONFIG } from '../../store/aws';
import type { AdapterContext, AdapterFactory, Rail } from '../ports';
import { BankBucket } from './bucket';
import { BUCKET_RESOURCE, type SepaOptions } from './definition';
import { checkDetails, paymentStatus } from './payment';

/** For functions that only ask after a payment, and so need load nothing that reads or writes XML. */
export const createAdapter: AdapterFactory<Pick<Rail, 'status' | 'checkDetails'>, SepaOptions> = (
  options,
  context,
) => {
  const bucket = openBucket(context);
  return {
    checkDetails: (details) => checkDetails(details, options),
    status: (request) => paymentStatus(context.records, bucket, request),
  };
};

export function openBucket({ name, resources }: AdapterContext): BankBucket {
  const bucket = resources[BUCKET_RESOURCE];
  if (!bucket) throw new Error(`The partner ${name} was given no bucket.`);
  return new BankBucket(bankS3(), bucket);
}

export function bankS3(): S3Client {
  // By default the SDK adds a checksum to each part, and S3 refuses one that the upload did not announce.
  return new S3Client({ ...AWS_CLIENT_CONFIG, requestChecksumCalculation: 'WHEN_REQUIRED' });
}
