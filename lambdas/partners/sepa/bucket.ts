import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  ListObjectVersionsCommand,
  ListPartsCommand,
  PutObjectCommand,
  type S3Client,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import { hasName } from '../../store/aws';

/** A file that S3 holds and nobody can see yet. */
export interface StagedFile {
  readonly key: string;
  readonly uploadId: string;
  readonly etag: string;
}

const CONTENT_TYPE = 'application/xml';

/**
 * The bucket shared with the bank. A plain PUT cannot be retried here: if its reply is lost and the bank
 * takes the file away, the retry is a second payment, and If-None-Match sees nothing to refuse. A multipart
 * upload can be completed only once, whatever becomes of the object, so payments are staged as one.
 */
export class BankBucket {
  constructor(
    private readonly s3: S3Client,
    private readonly name: string,
  ) {}

  async stage(key: string, xml: string): Promise<StagedFile> {
    const { UploadId: uploadId } = await this.s3.send(
      new CreateMultipartUploadCommand({ Bucket: this.name, Key: key, ContentType: CONTENT_TYPE }),
    );
    if (!uploadId) throw new Error('S3 gave no upload id.');
    const { ETag: etag } = await this.s3.send(
      new UploadPartCommand({ ...this.upload({ key, uploadId }), PartNumber: 1, Body: xml }),
    );
    if (!etag) throw new Error('S3 gave no ETag.');
    return { key, uploadId, etag };
  }

  /** Makes the file appear, unless it already has. */
  async publish(file: StagedFile): Promise<void> {
    const parts = { Parts: [{ PartNumber: 1, ETag: file.etag }] };
    await isOpen(
      this.s3.send(new CompleteMultipartUploadCommand({ ...this.upload(file), MultipartUpload: parts })),
    );
  }

  async discard(file: StagedFile): Promise<void> {
    await isOpen(this.s3.send(new AbortMultipartUploadCommand(this.upload(file))));
  }

  isStillStaged(file: StagedFile): Promise<boolean> {
    return isOpen(this.s3.send(new ListPartsCommand(this.upload(file))));
  }

  async holds(key: string): Promise<boolean> {
    const { Contents: found } = await this.s3.send(
      new ListObjectsV2Command({ Bucket: this.name, Prefix: key, MaxKeys: 1 }),
    );
    return found?.[0]?.Key === key;
  }

  /** Each file in a folder, with when it was written, in milliseconds. */
  async *files(folder: string): AsyncGenerator<{ key: string; writtenAt: number }> {
    let token: string | undefined;
    do {
      const page = await this.s3.send(
        new ListObjectsV2Command({ Bucket: this.name, Prefix: folder, ContinuationToken: token }),
      );
      for (const { Key: key, LastModified: at } of page.Contents ?? [])
        if (key && at && !isFolder(key)) yield { key, writtenAt: at.getTime() };
      token = page.NextContinuationToken;
    } while (token);
  }

  /** Only for a file that does no harm if it arrives twice. */
  async put(key: string, xml: string): Promise<void> {
    await this.s3.send(
      new PutObjectCommand({ Bucket: this.name, Key: key, Body: xml, ContentType: CONTENT_TYPE }),
    );
  }

  /** Deletes a file with all its versions. In a bucket without versioning, the one version's id is "null". */
  async destroy(key: string): Promise<void> {
    for (;;) {
      // The key itself sorts before any other that starts with it.
      const listed = await this.s3.send(new ListObjectVersionsCommand({ Bucket: this.name, Prefix: key }));
      const versions = [...(listed.Versions ?? []), ...(listed.DeleteMarkers ?? [])].filter(
        ({ Key }) => Key === key,
      );
      for (const { VersionId } of versions)
        await this.s3.send(new DeleteObjectCommand({ Bucket: this.name, Key: key, VersionId }));
      if (versions.length === 0 || !listed.IsTruncated) return;
    }
  }

  async read(key: string): Promise<AsyncIterable<Uint8Array>> {
    const { Body: body } = await this.s3.send(new GetObjectCommand({ Bucket: this.name, Key: key }));
    // Under Node the body is a readable stream.
    return body as AsyncIterable<Uint8Array>;
  }

  private upload(file: Omit<StagedFile, 'etag'>): { Bucket: string; Key: string; UploadId: string } {
    return { Bucket: this.name, Key: file.key, UploadId: file.uploadId };
  }
}

/** Consoles and SFTP servers create empty objects to stand for folders. */
export function isFolder(key: string): boolean {
  return key.endsWith('/');
}

async function isOpen(callOnUpload: Promise<unknown>): Promise<boolean> {
  try {
    await callOnUpload;
    return true;
  } catch (error) {
    if (hasName(error, 'NoSuchUpload')) return false;
    throw error;
  }
}
