import type {
  Beneficiary,
  Corridor,
  Counterpost,
  NewKey,
  NewTransfer,
  Scenario,
  Transfer,
  TransferStatus,
} from 'counterpost/client';

/** The API's own scenarios, and two that need no `simulate`. */
export type Trial = Scenario | 'success' | 'insufficient_funds';

export const TRIALS: Readonly<Record<Trial, { title: string; story: string; ends: TransferStatus }>> = {
  success: { title: 'Everything works', story: 'Each partner succeeds at once.', ends: 'completed' },
  payout_rejected: {
    title: 'The rail refuses',
    story: "The beneficiary's account is closed, so three steps are undone.",
    ends: 'compensated',
  },
  payout_timeout_paid: {
    title: 'Paid, but the reply is lost',
    story: 'The saga finds out that the rail paid, and refunds nothing.',
    ends: 'completed',
  },
  payout_timeout_lost: {
    title: 'The payout never arrives',
    story: 'The refund waits until no late payout is possible.',
    ends: 'compensated',
  },
  payout_pending: {
    title: 'The payout stays pending',
    story: 'You play the rail and pay or reject it, or you cancel.',
    ends: 'processing',
  },
  payout_unknown: {
    title: 'The rail pays and goes silent',
    story: 'Nobody may guess, so a case opens.',
    ends: 'compensation_failed',
  },
  recovery_down: {
    title: 'A compensation fails',
    story: 'The rail refuses while the settlement partner is down.',
    ends: 'compensation_failed',
  },
  settle_reverted: {
    title: 'The chain transaction reverts',
    story: 'The sender is refunded, and the gas stays spent.',
    ends: 'compensated',
  },
  settle_slow: {
    title: 'Settlement comes too late',
    story: 'It is final after its deadline: booked, then reversed.',
    ends: 'compensated',
  },
  screening_review: {
    title: 'Screening asks for a person',
    story: 'A case waits for you to approve or decline.',
    ends: 'processing',
  },
  screening_rejected: { title: 'Screening refuses', story: 'No money moves.', ends: 'rejected' },
  insufficient_funds: {
    title: "The sender's account is empty",
    story: 'Reserve is refused.',
    ends: 'rejected',
  },
};

// Example numbers and IBANs, by country.
const SAMPLES: Partial<Record<string, { name: string; address: string }>> = {
  KE: { name: 'Amina Wanjiru', address: '+254712345678' },
  UG: { name: 'Joseph Okello', address: '+256772123456' },
  KW: { name: 'Noura Al-Sabah', address: 'KW81CBKU0000000000001234560101' },
  SEPA: { name: 'Jonas Weber', address: 'DE89370400440532013000' },
};

const CONSOLE_KEY: NewKey = { role: 'client', name: 'console', tenant: 'console' };

export interface TrialRequest {
  readonly trial: Trial;
  readonly corridor: Corridor;
  readonly amount: string;
  readonly name: string;
  /** A phone number or an IBAN, as the corridor needs. */
  readonly address: string;
  readonly reference: string;
  /** Needed by an operator who may not make keys. */
  readonly clientKey?: string;
}

export function sampleFor({ beneficiary: rule }: Corridor): { name: string; address: string } {
  const countries = rule.type === 'iban' ? [rule.countries].flat() : [rule.country];
  return countries.map((country) => SAMPLES[country]).find(Boolean) ?? { name: '', address: '' };
}

/** Only a client can send. Unless given a client's key, this makes one, and revokes it afterwards. */
export async function sendTrial(
  operator: Counterpost,
  connect: (key: string) => Counterpost,
  request: TrialRequest,
): Promise<Transfer> {
  if (request.clientKey) return sendAs(connect(request.clientKey), operator, request);
  const { id, key = '' } = await operator.keys.create(CONSOLE_KEY);
  try {
    return await sendAs(connect(key), operator, request);
  } finally {
    // A failure here must not hide a transfer that was sent. Nobody keeps the key's secret.
    await operator.keys.revoke(id).catch(() => undefined);
  }
}

async function sendAs(sender: Counterpost, operator: Counterpost, request: TrialRequest): Promise<Transfer> {
  const { trial, corridor, amount, name, address, reference } = request;
  // The quote comes first, so that a bad amount is refused before anything is booked.
  const send = { amount, currency: corridor.from };
  const quote = await sender.quotes.create({ send, receiveCurrency: corridor.to });
  const holder = { name: 'Sandbox sender' };
  const account = await sender.accounts.create({ currency: corridor.from, holder });
  if (trial !== 'insufficient_funds')
    await operator.accounts.deposit(account.id, { amount: send, reference: quote.id });
  const { type } = corridor.beneficiary;
  const beneficiary: Beneficiary =
    type === 'iban' ? { type, name, iban: address } : { type, name, phone: address };
  const transfer: NewTransfer = {
    accountId: account.id,
    quoteId: quote.id,
    beneficiary,
    reference: reference || undefined,
    simulate: trial === 'success' || trial === 'insufficient_funds' ? undefined : trial,
  };
  return sender.transfers.create(transfer);
}
