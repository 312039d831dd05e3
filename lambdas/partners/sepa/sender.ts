import { writeCamt055 } from '../iso20022/camt055';
import { writePain001 } from '../iso20022/pain001';
import { NotSepa } from '../iso20022/sepa-rules';
import type {
  AdapterContext,
  AdapterFactory,
  DetailsProblem,
  PaymentDetails,
  PaymentRequest,
  Rail,
  SendAnswer,
  StatusAnswer,
} from '../ports';
import { RECALLED } from './bank-status';
import type { BankBucket } from './bucket';
import { businessDayFrom } from './calendar';
import { PAYMENT_FILES, RECALL_FILES, type SepaOptions } from './definition';
import { paymentIdOf, recallIdOf } from './ids';
import { bankAnswer, checkDetails, currentAnswer, type Payment, paymentStatus } from './payment';
import { openBucket } from './status-adapter';

export class SepaSender implements Rail {
  constructor(
    protected readonly options: SepaOptions,
    protected readonly context: Pick<AdapterContext, 'clock' | 'records'>,
    protected readonly bucket: BankBucket,
  ) {}

  checkDetails(details: PaymentDetails): DetailsProblem | undefined {
    return checkDetails(details, this.options);
  }

  async send(request: PaymentRequest): Promise<SendAnswer> {
    const id = paymentIdOf(request.key);
    const payment = (await this.context.records.get<Payment>(id)) ?? (await this.stage(id, request));
    if (payment.file && !payment.published && !payment.word && payment.recalledAt === undefined) {
      await this.bucket.publish(payment.file);
      await this.note(id, payment, { published: true });
    }
    return bankAnswer(id, payment);
  }

  status(request: PaymentRequest): Promise<StatusAnswer> {
    return paymentStatus(this.context.records, this.bucket, request);
  }

  async recall(request: PaymentRequest): Promise<StatusAnswer> {
    const id = paymentIdOf(request.key);
    const now = this.context.clock.now();
    const payment = await this.context.records.update<Payment>(id, (current) => {
      if (!current) return { transferId: request.transferId, recalledAt: now, word: RECALLED };
      return current.recalledAt === undefined ? { ...current, recalledAt: now } : current;
    });
    const answer = await currentAnswer(this.bucket, id, payment);
    if (answer.kind === 'pending' && payment.file && !payment.recallWritten) {
      const { debtor, outboundPrefix, recallVersion } = this.options;
      const xml = writeCamt055({
        version: recallVersion,
        id: recallIdOf(id),
        createdAt: payment.recalledAt ?? now,
        payment: { id, debtor, amount: request.receive, executionDate: payment.file.executionDate },
      });
      await this.bucket.put(`${outboundPrefix}${RECALL_FILES}${id}.xml`, xml);
      await this.note(id, payment, { recallWritten: true });
    }
    return answer;
  }

  private async stage(id: string, request: PaymentRequest): Promise<Payment> {
    const { transferId } = request;
    const createdAt = this.context.clock.now();
    const executionDate = businessDayFrom(createdAt);
    let proposed: Payment;
    try {
      const key = `${this.options.outboundPrefix}${PAYMENT_FILES}${id}.xml`;
      const xml = this.paymentFile(request, { id, createdAt, executionDate });
      proposed = { transferId, file: { ...(await this.bucket.stage(key, xml)), executionDate, createdAt } };
    } catch (error) {
      if (!(error instanceof NotSepa)) throw error;
      proposed = { transferId, word: { kind: 'refused', code: error.code } };
    }
    const payment = await this.context.records.update<Payment>(id, (current) => current ?? proposed);
    if (proposed.file && proposed.file.uploadId !== payment.file?.uploadId) {
      await this.bucket.discard(proposed.file);
    }
    return payment;
  }

  private paymentFile(
    { beneficiary, receive, sender, reference }: PaymentRequest,
    header: { id: string; createdAt: number; executionDate: string },
  ): string {
    if (beneficiary.type !== 'iban' || !beneficiary.iban)
      throw new NotSepa('account_not_found', 'SEPA pays only to an IBAN.');
    return writePain001({
      ...header,
      amount: receive,
      debtor: this.options.debtor,
      ultimateDebtorName: sender.name,
      creditor: { name: beneficiary.name, iban: beneficiary.iban },
      remittance: reference,
    });
  }

  private async note(id: string, payment: Payment, facts: Partial<Payment>): Promise<void> {
    await this.context.records.update<Payment>(id, (current = payment) => ({ ...current, ...facts }));
  }
}

export const createAdapter: AdapterFactory<Rail, SepaOptions> = (options, context) =>
  new SepaSender(options, context, openBucket(context));
