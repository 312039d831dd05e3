import pLimit from 'p-limit';
import { hasName } from '../../store/aws';
import { logger } from '../../telemetry/telemetry';
import { DAY_MS } from '../../time/dates';
import type { PartnerRequest } from '../request';
import { combined } from './bank-status';
import { isFolder } from './bucket';
import { INBOUND_PREFIX, KEPT_DAYS } from './definition';
import { paymentIdOf } from './ids';
import { updatesIn, type StatusUpdate } from './inbound';
import type { Payment } from './payment';
import { SepaSender } from './sender';

const AT_ONCE = 32;
// Between S3's clock and ours.
const CLOCK_SKEW_MS = 60_000;
// A payment is executed on the first business day, which is never this far off.
const BEFORE_EXECUTION_MS = 7 * DAY_MS;

const isRejection = ({ status }: StatusUpdate): boolean => status.kind === 'refused';

/** The whole rail: the sender, and the reading of the bank's files. */
export class SepaRail extends SepaSender {
  /** A stored rejection starts a refund, so it is stored last, after all else that has arrived about its payment. */
  async readFile(objectKey: string): Promise<string[]> {
    if (isFolder(objectKey)) return [];
    const updates = await updatesIn(await this.bucket.read(objectKey));
    const rejections = updates.filter(isRejection);
    const transferIds = await inParallel(
      updates.filter((item) => !isRejection(item)),
      (item) => this.store(item, objectKey),
    );
    const unreadableAt = await this.readOtherFiles(rejections, objectKey);
    const rejectedIds = await inParallel(rejections, (item) => this.store(item, objectKey, unreadableAt));
    return [...new Set([...transferIds, ...rejectedIds].filter((id) => id !== undefined))];
  }

  /** A recall names nobody, and a file that was staged and never published expires by the bucket's own rule. */
  async erase({ key }: PartnerRequest): Promise<void> {
    const { file, mentionedIn = [] } = (await this.context.records.get<Payment>(paymentIdOf(key))) ?? {};
    for (const objectKey of [...(file ? [file.key] : []), ...mentionedIn])
      await this.bucket.destroy(objectKey);
  }

  async waitingFiles(): Promise<number[]> {
    const times: number[] = [];
    for await (const { writtenAt } of this.bucket.files(this.options.outboundPrefix)) times.push(writtenAt);
    return times;
  }

  /**
   * Stores what the files that have arrived since the rejected payments were made say of them, other than
   * rejections. Returns the latest time of arrival of a file that is unreadable, or may have expired.
   */
  private async readOtherFiles(
    rejections: readonly StatusUpdate[],
    ownKey: string,
  ): Promise<number | undefined> {
    const ids = new Set(rejections.map(({ paymentId }) => paymentId));
    const payments = await inParallel([...ids], (id) => this.context.records.get<Payment>(id));
    const since = payments.reduce(
      (earliest, payment) =>
        payment && isUndecided(payment) ? Math.min(earliest, madeAt(payment)) : earliest,
      Infinity,
    );
    if (since === Infinity) return undefined;
    const files = [];
    for await (const file of this.bucket.files(this.options.inboundPrefix ?? INBOUND_PREFIX))
      if (file.writtenAt >= since && file.key !== ownKey) files.push(file);

    let unreadableAt = this.context.clock.now() - KEPT_DAYS * DAY_MS;
    await inParallel(files, async ({ key, writtenAt }) => {
      try {
        for (const item of await updatesIn(await this.bucket.read(key)))
          if (ids.has(item.paymentId) && !isRejection(item)) await this.store(item, key);
      } catch (error) {
        if (hasName(error, 'NoSuchKey')) return;
        if (!hasName(error, 'UntrustedInput')) throw error;
        logger.warn('An unreadable file casts doubt on a rejection', { objectKey: key, rejection: ownKey });
        unreadableAt = Math.max(unreadableAt, writtenAt);
      }
    });
    return unreadableAt;
  }

  /** Stores the bank's status, and names the transfer unless the bank has only acknowledged it. */
  private store(
    { paymentId, status }: StatusUpdate,
    objectKey: string,
    unreadableAt = -Infinity,
  ): Promise<string | undefined> {
    return this.context.records.transact(async (records) => {
      const payment = await records.get<Payment>(paymentId);
      if (!payment) return undefined;
      let word = combined(payment.word, status);
      // The unreadable file may say "paid", so a person decides.
      if (word.kind === 'refused' && isUndecided(payment) && unreadableAt >= madeAt(payment))
        word = { kind: 'unclear', cause: 'unreadable_file', refusedAs: word.code };
      const mentionedIn = [...new Set([...(payment.mentionedIn ?? []), objectKey])];
      if (word !== payment.word || mentionedIn.length !== payment.mentionedIn?.length)
        records.set<Payment>(paymentId, { ...payment, word, mentionedIn });
      return status.kind === 'received' ? undefined : payment.transferId;
    });
  }
}

function isUndecided({ word }: Payment): boolean {
  return word?.kind !== 'paid' && word?.kind !== 'refused';
}

/** No file that arrived before this can be about the payment. */
function madeAt({ file }: Payment): number {
  if (!file) return 0;
  return (file.createdAt ?? Date.parse(file.executionDate) - BEFORE_EXECUTION_MS) - CLOCK_SKEW_MS;
}

function inParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(AT_ONCE);
  return Promise.all(items.map((item) => limit(work, item)));
}
