import type { S3Event, SQSEvent } from 'aws-lambda';
import pLimit from 'p-limit';
import { hasName } from '../store/aws';
import { objectsIn } from '../store/s3-events';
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
  return async (event) => {
    for (const { key: objectKey } of objectsIn(event)) {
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
