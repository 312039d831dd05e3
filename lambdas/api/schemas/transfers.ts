import { z } from '@hono/zod-openapi';
import { SCENARIOS } from '../../partners/sandbox/names';
import { STEP_STATES, UNDO_STATES } from '../../transfer/progress';
import { PLACES } from '../../transfer/steps/step';
import { CurrencyCode, Decimal, Id, MoneyBody, MoneyInput, Note, oneOf, text, Time } from './fields';
import { Journal } from './ledger';

export const NewQuote = z
  .strictObject({ send: MoneyInput, receiveCurrency: CurrencyCode })
  .openapi('NewQuote');

const price = { send: MoneyBody, fee: MoneyBody, rate: Decimal, receive: MoneyBody };

export const Quote = z
  .object({ id: z.string(), ...price, expiresAt: Time, transferId: z.string().nullable() })
  .openapi('Quote');

export const Beneficiary = z
  .discriminatedUnion(
    'type',
    [
      z.strictObject({
        type: z.literal('mobile_money'),
        name: text(140),
        phone: text(40),
        provider: text(64).optional(),
      }),
      z.strictObject({ type: z.literal('iban'), name: text(140), iban: text(64) }),
    ],
    oneOf('mobile_money', 'iban'),
  )
  .openapi('Beneficiary');

export const NewTransfer = z
  .strictObject({
    accountId: Id,
    beneficiary: Beneficiary,
    quoteId: Id.optional(),
    send: MoneyInput.optional(),
    receiveCurrency: CurrencyCode.optional(),
    reference: text(140).nullish(),
    purpose: text(64).optional(),
    sourceOfFunds: text(64).optional(),
    simulate: z.enum(SCENARIOS).optional().describe('Only in the sandbox.'),
  })
  .transform(({ quoteId, send, receiveCurrency, reference, ...rest }, context) => {
    const asked = { ...rest, reference: reference ?? undefined };
    if (quoteId && !send && !receiveCurrency) return { ...asked, funding: { quoteId } };
    if (!quoteId && send && receiveCurrency) return { ...asked, funding: { send, receiveCurrency } };
    const [field, message] = quoteId
      ? ['quoteId', 'fixes the amounts: give it without send and receiveCurrency']
      : [send ? 'receiveCurrency' : 'send', 'is required unless a quoteId is given'];
    context.addIssue({ code: 'custom', path: [field], message });
    return z.NEVER;
  })
  .openapi('NewTransfer', { description: 'Give either `quoteId`, or `send` and `receiveCurrency`.' });

export const TransferStatus = z.enum([
  'processing',
  'compensating',
  'compensation_failed',
  'completed',
  'rejected',
  'compensated',
  'returned',
  'written_off',
]);

export const transferFilters = {
  status: TransferStatus.optional(),
  accountId: Id.optional(),
  partnerRef: text(256).optional(),
};

const Step = z
  .object({
    name: z.string(),
    label: z.string(),
    state: z.enum(STEP_STATES),
    code: z.string().nullable().describe('Why it was refused or interrupted.'),
    undo: z
      .object({ label: z.string(), state: z.enum(UNDO_STATES) })
      .nullable()
      .describe('Its compensation or recall.'),
  })
  .openapi('TransferStep');

export const Transfer = z
  .object({
    id: z.string(),
    version: z.int().describe('Rises with every change.'),
    status: TransferStatus,
    tenant: z.string(),
    accountId: z.string(),
    sender: z.object({ name: z.string() }),
    beneficiary: Beneficiary,
    reference: z.string().nullable(),
    ...price,
    failure: z
      .object({ code: z.string(), step: z.string(), retryable: z.boolean(), message: z.string() })
      .nullable(),
    waitingFor: z
      .object({ reason: z.string(), until: Time.nullable(), message: z.string() })
      .nullable()
      .describe('What holds it up, until when, and what happens then, in words fit for the sender.'),
    steps: z.array(Step),
    cancellation: z
      .object({ actor: z.string(), note: z.string().nullable(), at: Time })
      .optional()
      .describe('Who cancelled it. Shown to operators.'),
    caseId: z.string().nullable(),
    partnerRefs: z.record(z.string(), z.string()).describe('By step.'),
    timeline: z.array(
      z.object({ at: Time, step: z.string(), event: z.string(), detail: z.string().optional() }),
    ),
    simulate: z.string().optional(),
    createdAt: Time,
    updatedAt: Time,
  })
  .openapi('Transfer');

export const TransferMoney = z
  .object({
    place: z.enum(PLACES),
    amount: z.union([MoneyBody, z.null()]).describe('Null if none ever left the sender.'),
    message: z.string(),
    isUncertain: z.boolean().describe('A partner may have moved it on without saying so.'),
    residues: z
      .array(z.object({ label: z.string(), amount: MoneyBody }))
      .describe('Costs and debts that it has left.'),
    net: Journal.shape.entries.describe('One entry for each account that its journals leave changed.'),
  })
  .openapi('TransferMoney');

export const NewCancel = z
  .strictObject({ note: Note.optional().describe('Why. Shown only to operators.') })
  .openapi('NewCancel');

export const NewReturn = z
  .strictObject({
    amount: MoneyInput,
    reason: text(500).describe('It goes into a journal, which is never erased, so name no person.'),
  })
  .openapi('NewReturn');
