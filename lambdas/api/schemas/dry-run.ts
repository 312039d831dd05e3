import { z } from '@hono/zod-openapi';
import { Journal } from './ledger';
import { Transfer } from './transfers';

export const dryRunQuery = {
  dryRun: z
    .enum(['true', 'false'])
    .optional()
    .describe('With `true`, says what it would do and does nothing.'),
};

export const DryRun = z
  .object({
    dryRun: z.literal(true),
    summary: z.string(),
    assumptions: z.array(z.string()).describe('What partners would have to answer.'),
    risk: z.string().nullable().describe('What it costs if the decision is wrong.'),
    journals: z
      .array(Journal)
      .describe('In posting order, with those of the steps and compensations that follow.'),
    net: Journal.shape.entries.describe('One entry for each account that they leave changed.'),
    transfer: z.union([Transfer, z.null()]).describe('As it would come to rest.'),
  })
  .openapi('DryRun');
