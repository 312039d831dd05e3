import pLimit from 'p-limit';
import type { PartnerRequest } from '../request';
import { combined } from './bank-status';
import { paymentIdOf } from './ids';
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
    const transferIds = await Promise.all(news.map((item) => limit(() => this.hear(item, objectKey))));
    return [...new Set(transferIds.filter((transferId) => transferId !== undefined))];
  }

  /** A recall names nobody, and a file that was staged and never published expires by the bucket's own rule. */
  async erase({ key }: PartnerRequest): Promise<void> {
    const { file, mentionedIn = [] } = (await this.context.records.get<Payment>(paymentIdOf(key))) ?? {};
    for (const objectKey of [...(file ? [file.key] : []), ...mentionedIn])
      await this.bucket.destroy(objectKey);
  }

  waitingFiles(): Promise<number[]> {
    return this.bucket.creationTimes(this.options.outboundPrefix);
  }

  /** Stores the bank's status, and names the transfer unless the bank has only acknowledged it. */
  private hear({ paymentId, status }: PaymentNews, objectKey: string): Promise<string | undefined> {
    return this.context.records.transact(async (records) => {
      const payment = await records.get<Payment>(paymentId);
      if (!payment) return undefined;
      const word = combined(payment.word, status);
      const mentionedIn = [...new Set([...(payment.mentionedIn ?? []), objectKey])];
      if (word !== payment.word || mentionedIn.length !== payment.mentionedIn?.length)
        records.set<Payment>(paymentId, { ...payment, word, mentionedIn });
      return status.kind === 'received' ? undefined : payment.transferId;
    });
  }
}
