import { z } from '@hono/zod-openapi';
import { Day, Time } from './fields';

export const sealFilters = { from: Day.optional(), to: Day.optional() };

export const Seal = z
  .object({
    day: Day,
    journals: z.number().int().describe('How many were posted on that UTC day.'),
    digest: z.string().describe('Of those journals.'),
    previous: z.string().nullable().describe("The hash of the day before's seal. The first has none."),
    sealedAt: Time,
    hash: z.string().describe('Of this seal. It vouches for every day up to this one.'),
  })
  .openapi('Seal');
