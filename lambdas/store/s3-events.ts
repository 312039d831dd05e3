import type { S3Event, S3EventRecord, SQSEvent, SQSRecord } from 'aws-lambda';

export interface ArrivedObject {
  readonly bucket: string;
  readonly key: string;
  readonly versionId?: string;
  readonly eTag: string;
  readonly bytes: number;
}

/** The objects of an S3 event, or of one that Lambda gave up on and that comes back through a queue. */
export function objectsIn({ Records: records = [] }: Partial<S3Event | SQSEvent>): ArrivedObject[] {
  return records.flatMap(unqueued).map(({ s3: { bucket, object } }) => ({
    bucket: bucket?.name,
    // S3 encodes the key as a form does, with + for a space.
    key: decodeURIComponent(object.key.replaceAll('+', ' ')),
    versionId: object.versionId ?? undefined,
    eTag: object.eTag,
    bytes: object.size,
  }));
}

function unqueued(record: S3EventRecord | SQSRecord): S3EventRecord[] {
  if ('s3' in record) return [record];
  const { requestPayload } = JSON.parse(record.body) as { requestPayload: Partial<S3Event> };
  return requestPayload.Records ?? [];
}
