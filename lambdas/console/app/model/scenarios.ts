import {
  type Beneficiary,
  type CallOptions,
  ConnectionError,
  type Corridor,
  type Counterpost,
  type NewKey,
  type Scenario,
  type Transfer,
  type TransferStatus,
} from 'counterpost/client';
import { isUnanswered } from '../errors';

/** The API's own scenarios, and two that need no `simulate`. */
export type SandboxScenario = Scenario | 'success' | 'insufficient_funds';

export const SCENARIOS: Readonly<
  Record<SandboxScenario, { title: string; description: string; ends: TransferStatus }>
> = {
  success: { title: 'Everything works', description: 'Each partner succeeds at once.', ends: 'completed' },
  payout_rejected: {
    title: 'The rail refuses',
    description: "The beneficiary's account is closed, so three steps are undone.",
    ends: 'compensated',
  },
  payout_timeout_paid: {
    title: 'Paid, but the reply is lost',
    description: 'The saga finds out that the rail paid, and refunds nothing.',
    ends: 'completed',
  },
  payout_timeout_lost: {
    title: 'The payout never arrives',
    description: 'The refund waits until no late payout is possible.',
    ends: 'compensated',
  },
  payout_pending: {
    title: 'The payout stays pending',
    description: 'You play the rail and pay or reject it, or you cancel.',
    ends: 'processing',
  },
  payout_unknown: {
    title: 'The rail pays and goes silent',
    description: 'Nobody may guess, so a case opens.',
    ends: 'compensation_failed',
  },
  recovery_down: {
    title: 'A compensation fails',
    description: 'The rail refuses while the settlement partner is down.',
    ends: 'compensation_failed',
  },
  settle_reverted: {
    title: 'The chain transaction reverts',
    description: 'The sender is refunded, and the gas stays spent.',
    ends: 'compensated',
  },
  settle_slow: {
    title: 'Settlement comes too late',
    description: 'It is final after its deadline: booked, then reversed.',
    ends: 'compensated',
  },
  screening_review: {
    title: 'Screening asks for a person',
    description: 'A case waits for you to approve or decline.',
    ends: 'processing',
  },
  screening_rejected: { title: 'Screening refuses', description: 'No money moves.', ends: 'rejected' },
  insufficient_funds: {
    title: "The sender's account is empty",
    description: 'Reserve is refused.',
    ends: 'rejected',
  },
};

// A type's own example may be in the wrong country for the corridor.
const SAMPLES: Partial<Record<string, { name: string; phone?: string; iban?: string }>> = {
  KE: { name: 'Amina Wanjiru', phone: '+254712345678' },
  UG: { name: 'Joseph Okello', phone: '+256772123456' },
  SN: { name: 'Awa Diop', phone: '+221771234567' },
  CI: { name: 'Koffi Kouassi', phone: '+2250701234567' },
  KW: { name: 'Noura Al-Sabah', iban: 'KW81CBKU0000000000001234560101' },
  SEPA: { name: 'Jonas Weber', iban: 'DE89370400440532013000' },
};

const CONSOLE_KEY: NewKey = { role: 'client', name: 'console', tenant: 'console' };

export interface ScenarioRequest {
  readonly scenario: SandboxScenario;
  readonly corridor: Corridor;
  readonly amount: string;
  readonly beneficiary: Beneficiary;
  readonly reference: string;
  /** Needed by an operator who may not make keys. */
  readonly clientKey?: string;
}

export function sampleFor({ beneficiary: rule, beneficiaryType }: Corridor): Beneficiary {
  const { type } = rule;
  const countries = ['country' in rule ? rule.country : [], 'countries' in rule ? rule.countries : []].flat();
  if (countries.length > 0)
    return { type, name: '', ...countries.map((country) => SAMPLES[country]).find(Boolean) };
  const required = Object.entries(beneficiaryType.fields).filter(([, { optional }]) => !optional);
  return {
    type,
    name: 'Alex Morgan',
    ...Object.fromEntries(required.map(([key, { example }]) => [key, example])),
  };
}

/**
 * Only a client can send. Unless given a client's key, this makes one, and revokes it afterwards. Run again
 * under the same `attemptId`, it finishes what it began and sends nothing twice.
 */
export async function sendScenario(
  operator: Counterpost,
  connect: (key: string) => Counterpost,
  request: ScenarioRequest,
  attemptId: string,
): Promise<Transfer> {
  if (request.clientKey) return sendAs(connect(request.clientKey), operator, request, attemptId);
  const { id, key } = await operator.keys.create(CONSOLE_KEY);
  try {
    // A key's secret is shown once, so it is lost with its first reply.
    if (!key) throw new ConnectionError("The reply with the sender's key was lost.");
    return await sendAs(connect(key), operator, request, attemptId);
  } finally {
    // A failure here must not hide a transfer that was sent. Nobody keeps the key's secret.
    await operator.keys.revoke(id).catch(() => undefined);
  }
}

async function sendAs(
  sender: Counterpost,
  operator: Counterpost,
  request: ScenarioRequest,
  attemptId: string,
): Promise<Transfer> {
  const { scenario, corridor, amount, beneficiary, reference } = request;
  const once = (name: string): CallOptions => ({ idempotencyKey: `${attemptId}:${name}` });
  // The quote comes first, so that a bad amount or beneficiary is refused before anything is booked.
  const send = { amount, currency: corridor.from };
  const quote = await sender.quotes.create(
    { send, receiveCurrency: corridor.to, corridorId: corridor.id, beneficiary },
    once('quote'),
  );
  const holder = { name: 'Sandbox sender' };
  const account = await sender.accounts.create({ currency: corridor.from, holder }, once('account'));
  const isFunded = scenario !== 'insufficient_funds';
  if (isFunded)
    await operator.accounts.deposit(account.id, { amount: send, reference: quote.id }, once('deposit'));
  const simulate = scenario === 'success' || scenario === 'insufficient_funds' ? undefined : scenario;
  try {
    return await sender.transfers.create(
      { accountId: account.id, quoteId: quote.id, beneficiary, reference: reference || undefined, simulate },
      once('transfer'),
    );
  } catch (error) {
    // Only the transfer itself checks what the rail needs, and it needs the money to be there.
    const withdrawal = { amount: send, reference: `${quote.id} refused` };
    if (isFunded && !isUnanswered(error))
      await operator.accounts.withdraw(account.id, withdrawal, once('withdrawal'));
    throw error;
  }
}
