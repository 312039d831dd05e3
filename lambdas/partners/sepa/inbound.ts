import { hasName } from '../../store/aws';
import { logger } from '../../telemetry/telemetry';
import { UnreadableFile } from '../bank-file';
import { CAMT_029_MESSAGE, readCamt029 } from '../iso20022/camt029';
import { PAIN_002_MESSAGE, readPain002 } from '../iso20022/pain002';
import { type Bytes, readMessage, type XmlElement } from '../iso20022/read-xml';
import { UntrustedInput } from '../ports';
import { type ReportedStatus, statusOfCancellation, statusOfReport } from './bank-status';
import { isRecallId, paymentNamedBy } from './ids';

export interface StatusUpdate {
  readonly paymentId: string;
  readonly status: ReportedStatus;
}

const MAX_MEGABYTES = 5;

/** What a file from the bank says of our payments. Other systems' payments are passed over. */
export async function updatesIn(bytes: Bytes): Promise<StatusUpdate[]> {
  try {
    const message = await readMessage(bytes, { maxMegabytes: MAX_MEGABYTES, onMessage: expectAnswer });
    return message.name === PAIN_002_MESSAGE ? statusUpdates(message) : cancellationUpdates(message);
  } catch (error) {
    throw hasName(error, 'UnreadableFile') ? new UntrustedInput(error.message) : error;
  }
}

function expectAnswer(message: XmlElement): void {
  if (message.name === PAIN_002_MESSAGE || message.name === CAMT_029_MESSAGE) return;
  throw message.unreadable(
    'is neither a pain.002 nor a camt.029. Import statements with "counterpost statements import"',
  );
}

function statusUpdates(message: XmlElement): StatusUpdate[] {
  const { originalMessageId, originalMessageName, statuses, flaws } = readPain002(message);
  if (flaws.length > 0) logger.warn('A status report has flaws.', { flaws });
  // Some banks reject a camt.055 with a pain.002 that quotes the payment. The payment still stands.
  if (isRecallId(originalMessageId) || /^camt/i.test(originalMessageName ?? '')) return [];
  if (statuses.length === 0) throw new UnreadableFile('The report gives no status.');
  return statuses.flatMap((status) => updateFor(status.ids, statusOfReport(status)));
}

function cancellationUpdates(message: XmlElement): StatusUpdate[] {
  return readCamt029(message).flatMap((answer) => updateFor(answer.ids, statusOfCancellation(answer)));
}

function updateFor(ids: readonly string[], status: ReportedStatus | undefined): StatusUpdate[] {
  if (ids.length === 0) {
    throw new UnreadableFile('The bank answered without naming a file or a payment. Ask it which it meant.');
  }
  const paymentId = paymentNamedBy(ids);
  return paymentId && status ? [{ paymentId, status }] : [];
}
