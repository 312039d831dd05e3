import { z } from '@hono/zod-openapi';
import { IS_ACCEPTABLE } from '../../books/blocker';
import { MONTH } from '../../time/dates';
import { Reconciliation } from './balances';
import { Note, text, Time } from './fields';
import { TrialBalance } from './ledger';
import { SafeguardingReport } from './reports';

const MAX_ACCEPTED = 100;

const MonthName = z.string().regex(MONTH).openapi({ example: '2026-11' });
const Remarks = z.array(z.string()).describe('What to know of it, though it stops nothing.');

export const NewClose = z
  .strictObject({
    note: Note.optional().describe('It is never erased, so name no customer.'),
    accept: z
      .array(text(250))
      .max(MAX_ACCEPTED)
      .optional()
      .describe('The ids of blockers to close in spite of.'),
  })
  .refine(({ note, accept }) => note !== undefined || !accept?.length, {
    path: ['note'],
    error: 'is needed with accept, to say why',
  })
  .openapi('NewClose');

export const Blocker = z
  .object({
    id: z.string(),
    code: z.string().describe(`Such as ${Object.keys(IS_ACCEPTABLE).join(', ')}.`),
    message: z.string(),
    remedy: z.string(),
    isAcceptable: z.boolean().describe('Whether a close may name its id in `accept`.'),
    caseIds: z.array(z.string()).optional().describe('The open cases that it stands for.'),
  })
  .openapi('Blocker');

const Close = z.object({
  month: MonthName.describe('A later one, if its close locked this month too.'),
  closedAt: Time,
  closedBy: z.string(),
  approvedBy: z.string().nullable(),
  note: z.string().nullable(),
  accepted: z.array(Blocker),
  remarks: Remarks,
});

const heading = { month: MonthName, status: z.enum(['open', 'closed']), close: Close.nullable() };

export const Month = z.object(heading).openapi('Month');

export const MonthDetail = z
  .object({
    ...heading,
    blockers: z.array(Blocker).describe('What stands in the way of its close.'),
    remarks: Remarks,
    figures: z
      .object({
        trialBalance: TrialBalance.shape.accounts,
        safeguarding: SafeguardingReport,
        reconciliations: z.array(Reconciliation).describe('The one that proves each float.'),
      })
      .describe("At the month's end: as they were locked, or as they stand."),
  })
  .openapi('MonthDetail');

export const Pack = z
  .object({
    month: MonthName,
    status: z.enum(['none', 'writing', 'ready', 'failed']),
    problem: Blocker.pick({ code: true, message: true, remedy: true })
      .nullable()
      .describe('Why it failed, or why a pack that is ready has no sealed.jsonl.'),
    files: z.array(
      z.object({
        name: z.string(),
        parts: z.number().int().describe('Its text comes in this many, numbered from 0.'),
        sha256: z.string(),
      }),
    ),
  })
  .openapi('Pack');

export const PackPart = z.object({ text: z.string() }).openapi('PackPart');
