import type { S3Event, S3EventRecord, SQSEvent, SQSRecord } from 'aws-lambda';
import pLimit from 'p-limit';
import { hasName } from '../store/aws';
import { METRICS } from '../telemetry/names';
import { logger, recordMetric } from '../telemetry/telemetry';
import type { TransferSetup } from './program';
import { hearFromRail } from './rail-news';
import { openService } from './service';

const AT_ONCE = 8;

/** Reads the files that a rail delivers. An event that Lambda gave up on comes back through a queue until it is read. */
export function inboxHandler(
  setup: TransferSetup,
  railName: string,
  service = openService(setup),
): (event: Partial<S3Event | SQSEvent>) => Promise<void> {
  const limit = pLimit(AT_ONCE);
  return async ({ Records: records = [] }) => {
    for (const { s3 } of records.flatMap(filesIn)) {
      // S3 encodes the key as a form does, with + for a space.
      const objectKey = decodeURIComponent(s3.object.key.replaceAll('+', ' '));
      try {
        const transferIds = (await service.adapters.get('rail', railName).readFile?.(objectKey)) ?? [];
        const results = await Promise.allSettled(
          transferIds.map((id) => limit(() => hearFromRail(service, railName, id))),
        );
        for (const result of results) if (result.status === 'rejected') throw result.reason;
      } catch (error) {
        logger.error('A partner file was not read', { partner: railName, objectKey, error });
        recordMetric(METRICS.unreadableFiles);
        // A retry cannot mend a bad file, so only other errors are thrown for Lambda to retry.
        if (!hasName(error, 'UntrustedInput')) throw error;
      }
    }
  };
}

function filesIn(record: S3EventRecord | SQSRecord): S3EventRecord[] {
  if ('s3' in record) return [record];
  const { requestPayload } = JSON.parse(record.body) as { requestPayload: Partial<S3Event> };
  return requestPayload.Records ?? [];
}
