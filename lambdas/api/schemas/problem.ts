import { z } from '@hono/zod-openapi';

export const ProblemBody = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable: branch on this.'),
    detail: z.string().describe('The cause and the remedy.'),
    approvalId: z
      .string()
      .optional()
      .describe('With `approval_required`, `approval_rejected` and `approval_expired`.'),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  })
  .openapi('Problem');
