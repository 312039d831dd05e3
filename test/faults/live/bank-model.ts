import { camt029, pain002, type StatusOptions } from '../../partners/sepa/bank-files';
import { BucketModel } from './bucket-model';
import type { Host } from './host';

/** One thing that the bank does with a payment, some time after it has collected the file. */
export interface BankStep {
  afterSeconds: number;
  /** What becomes of a payment that is still held. If it is not, the step is left out. */
  becomes?: 'paid' | 'rejected';
  /** The pain.002 that it writes. */
  reports?: StatusOptions & { status: string };
}

export interface BankPayment {
  id: string;
  amount: string;
  state: 'held' | 'paid' | 'rejected' | 'cancelled';
}

export const HOUR = 3600;
export const ACCEPTS: BankStep = { afterSeconds: 600, reports: { status: 'ACSP' } };
export const PAYS: BankStep = { afterSeconds: 24 * HOUR, becomes: 'paid', reports: { status: 'ACSC' } };

const COLLECT_SECONDS = 60;
const RECALL_SECONDS = HOUR;

const field = (xml: string, name: string) => new RegExp(`<${name}\\b[^>]*>([^<]*)<`).exec(xml)![1]!;

/** A bank and its connector. It notices no duplicate, so a file that appears twice is paid twice. */
export class BankModel {
  /** Its books. */
  readonly payments: BankPayment[] = [];
  /** The files in which it said that it will never pay, and meant it. */
  readonly refusals = new Set<string>();
  readonly settings = {
    steps: [ACCEPTS, PAYS],
    answersRecalls: true,
    /** How often S3 announces each file. */ events: 1,
  };
  readonly bucket: BucketModel;
  private fileCount = 0;

  constructor(private readonly host: Host) {
    this.bucket = new BucketModel(host.clock, (key) => {
      if (key.startsWith('outbound/')) return host.later(COLLECT_SECONDS, () => this.collect(key));
      for (let count = 0; count < this.settings.events; count++)
        host.later(count * 2 * HOUR, () => host.announceFile('sepa', key));
    });
  }

  private collect(key: string) {
    const xml = this.bucket.objects.get(key)?.body;
    if (!xml) return;
    this.bucket.objects.delete(key);
    if (xml.includes('<CstmrPmtCxlReq>'))
      return this.host.later(RECALL_SECONDS, () => this.answerRecall(xml));
    const payment: BankPayment = {
      id: field(xml, 'EndToEndId'),
      amount: field(xml, 'InstdAmt'),
      state: 'held',
    };
    this.payments.push(payment);
    const { steps } = this.settings;
    // The files of one moment have all arrived before any is read.
    for (const seconds of new Set(steps.map(({ afterSeconds }) => afterSeconds)))
      this.host.later(seconds, () => {
        for (const step of steps) if (step.afterSeconds === seconds) this.take(step, payment);
      });
  }

  private take({ becomes, reports }: BankStep, payment: BankPayment) {
    if (becomes && payment.state !== 'held') return;
    payment.state = becomes ?? payment.state;
    if (reports) this.deliver(pain002(payment.id, reports.status, reports), becomes === 'rejected');
  }

  private answerRecall(xml: string) {
    if (!this.settings.answersRecalls) return;
    const about = { caseId: field(xml, 'CxlId'), paymentId: field(xml, 'OrgnlEndToEndId') };
    const held = this.payments.find(({ id, state }) => id === about.paymentId && state === 'held');
    if (held) held.state = 'cancelled';
    this.deliver(camt029(held ? 'CNCL' : 'RJCR', about), held !== undefined);
  }

  private deliver(xml: string, isRefusal: boolean) {
    if (isRefusal) this.refusals.add(xml);
    this.bucket.put(`inbound/${++this.fileCount}.xml`, xml);
  }
}
