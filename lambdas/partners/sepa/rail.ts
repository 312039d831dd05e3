import pLimit from 'p-limit';
import { combined } from './bank-status';
import { newsIn, type PaymentNews } from './inbound';
import type { Payment } from './payment';
import { SepaSender } from './sender';

const PARALLEL_RECORDS = 16;

/** The whole rail: the sender, and the reading of the bank's files. */
export class SepaRail extends SepaSender {
  async readFile(objectKey: string): Promise<string[]> {
    // Consoles and SFTP servers create empty objects to stand for folders.
    if (objectKey.endsWith('/')) return [];
    const news = await newsIn(await this.bucket.read(objectKey));
    const limit = pLimit(PARALLEL_RECORDS);
    const transferIds = await Promise.all(news.map((item) => limit(() => this.hear(item))));
    return [...new Set(transferIds.filter((transferId) => transferId !== undefined))];
  }

  waitingFiles(): Promise<number[]> {
    return this.bucket.creationTimes(this.options.outboundPrefix);
  }

  /** Stores the bank's status, and names the transfer unless the bank has only acknowledged it. */
  private hear({ paymentId, status }: PaymentNews): Promise<string | undefined> {
    return this.context.records.transact(async (records) => {
      const payment = await records.get<Payment>(paymentId);
      if (!payment) return undefined;
      const word = combined(payment.word, status);
      if (word !== payment.word) records.set<Payment>(paymentId, { ...payment, word });
      return status.kind === 'received' ? undefined : payment.transferId;
    });
  }
}
