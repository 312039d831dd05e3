import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { AWS_CLIENT_CONFIG, requiredVariable } from '../../store/aws';
import { PACK_BUCKET_VARIABLE } from '../layout';

export interface PackBucket {
  put(month: string, name: string, part: number, text: string): Promise<void>;
  get(month: string, name: string, part: number): Promise<string>;
}

let client: S3Client | undefined;

export function openPackBucket({ packBucket }: { readonly packBucket?: string }): PackBucket {
  const s3 = (client ??= new S3Client(AWS_CLIENT_CONFIG));
  const bucket = packBucket ?? requiredVariable(PACK_BUCKET_VARIABLE);
  return {
    async put(month, name, part, text) {
      await s3.send(new PutObjectCommand({ Bucket: bucket, Key: `${month}/${name}/${part}`, Body: text }));
    },
    async get(month, name, part) {
      const { Body: body } = await s3.send(
        new GetObjectCommand({ Bucket: bucket, Key: `${month}/${name}/${part}` }),
      );
      return (await body?.transformToString()) ?? '';
    },
  };
}
