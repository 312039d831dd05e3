import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { AWS_CLIENT_CONFIG, hasName, requiredVariable } from '../store/aws';
import type { TransferSetup } from '../transfer/program';
import { FILE_BUCKET_VARIABLE } from './definition';

/** An object. Without `bucket` it is in the stack's own. */
export interface FileSource {
  readonly bucket?: string;
  readonly key: string;
  readonly versionId?: string;
}

export interface FileBucket {
  /** `undefined` if there is no such object. */
  get(source: FileSource): Promise<Buffer | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

const TRANSFER_MS = 25_000;

let client: S3Client | undefined;

export function openFileBucket({ bankFileBucket }: TransferSetup): FileBucket {
  const own = (): string => bankFileBucket ?? requiredVariable(FILE_BUCKET_VARIABLE);
  const s3 = (client ??= new S3Client({
    requestHandler: { ...AWS_CLIENT_CONFIG.requestHandler, requestTimeout: TRANSFER_MS },
  }));
  return {
    async get({ bucket = own(), key, versionId }) {
      try {
        const { Body: body } = await s3.send(
          new GetObjectCommand({ Bucket: bucket, Key: key, VersionId: versionId }),
        );
        const bytes = await body?.transformToByteArray();
        return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      } catch (error) {
        if (hasName(error, 'NoSuchKey', 'NoSuchVersion')) return undefined;
        throw error;
      }
    },
    async put(key, bytes) {
      await s3.send(new PutObjectCommand({ Bucket: own(), Key: key, Body: bytes }));
    },
  };
}
