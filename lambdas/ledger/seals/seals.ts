import { GetObjectCommand, ListObjectVersionsCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import pLimit from 'p-limit';
import { AWS_CLIENT_CONFIG, hasName, requiredVariable } from '../../store/aws';
import type { Page, PageRequest } from '../../store/listing';
import { addDays } from '../../time/dates';
import { SEAL_BUCKET_VARIABLE } from './names';
import type { Seal } from './seal';

type Version = readonly [day: string, versionId: string | undefined];

const SEAL_KEY = /^(\d{4}-\d\d-\d\d)\.json$/;
const READS_AT_ONCE = 25;

let client: S3Client | undefined;

export function openSeals({ sealBucket }: { readonly sealBucket?: string }): Seals {
  client ??= new S3Client(AWS_CLIENT_CONFIG);
  return new Seals(client, sealBucket ?? requiredVariable(SEAL_BUCKET_VARIABLE));
}

/**
 * The bucket of seals. Object Lock keeps a version from being changed or deleted, but not from being covered by
 * a newer one or by a delete marker. So a day's seal is the oldest version of its key, whatever lies on top.
 */
export class Seals {
  constructor(
    private readonly s3: S3Client,
    private readonly bucket: string,
  ) {}

  /** Oldest first. */
  async list(
    { from = '', to = '9999' }: { readonly from?: string; readonly to?: string },
    { after, limit }: PageRequest,
  ): Promise<Page<Seal>> {
    const start = after && after >= from ? addDays(after, 1) : from;
    const versions = (await this.versionsFrom(start)).filter(([day]) => day <= to);
    const inTurn = pLimit(READS_AT_ONCE);
    const items = await Promise.all(
      versions.slice(0, limit).map((version) => inTurn(() => this.read(version))),
    );
    return { items, next: versions.length > limit ? versions[limit - 1]?.[0] : undefined };
  }

  /** The sealed days from this one on, oldest first. */
  async days(from = ''): Promise<string[]> {
    return (await this.versionsFrom(from)).map(([day]) => day);
  }

  /** Every day up to this one is sealed, or is older than the first journal. */
  async lastDay(): Promise<string | undefined> {
    return (await this.versionsFrom('')).at(-1)?.[0];
  }

  async last(): Promise<Seal | undefined> {
    const version = (await this.versionsFrom('')).at(-1);
    return version && this.read(version);
  }

  /** False if the day has a seal already. */
  async add(seal: Seal): Promise<boolean> {
    try {
      await this.s3.send(
        new PutObjectCommand({
          Bucket: this.bucket,
          Key: `${seal.day}.json`,
          Body: `${JSON.stringify(seal, null, 2)}\n`,
          ContentType: 'application/json',
          IfNoneMatch: '*',
          // Object Lock refuses an upload without a checksum.
          ChecksumAlgorithm: 'SHA256',
        }),
      );
      return true;
    } catch (error) {
      if (hasName(error, 'PreconditionFailed', 'ConditionalRequestConflict')) return false;
      throw error;
    }
  }

  private async versionsFrom(day: string): Promise<Version[]> {
    const oldest = new Map<string, string | undefined>();
    let marker: { KeyMarker?: string; VersionIdMarker?: string } | undefined = {
      KeyMarker: day || undefined,
    };
    while (marker) {
      const command: ListObjectVersionsCommand = new ListObjectVersionsCommand({
        Bucket: this.bucket,
        ...marker,
      });
      const page = await this.s3.send(command);
      // S3 lists the versions of a key from the newest to the oldest.
      for (const { Key: key = '', VersionId: versionId } of page.Versions ?? []) {
        const [, sealed] = SEAL_KEY.exec(key) ?? [];
        if (sealed) oldest.set(sealed, versionId);
      }
      marker = page.IsTruncated
        ? { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker }
        : undefined;
    }
    return [...oldest];
  }

  private async read([day, versionId]: Version): Promise<Seal> {
    const { Body: body } = await this.s3.send(
      new GetObjectCommand({ Bucket: this.bucket, Key: `${day}.json`, VersionId: versionId }),
    );
    return JSON.parse((await body?.transformToString()) ?? '') as Seal;
  }
}
