import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { csvOf } from '../../lambdas/books/pack/journals-csv';
import type { Difference } from '../../lambdas/ledger/audit/fold';
import { SealCheck, type SealReport } from '../../lambdas/ledger/audit/seal-check';
import { SEALED_FORMAT } from '../../lambdas/ledger/seals/seal';
import type { AuditOptions } from '../audit/audit';
import type { Journal } from '../client';
import { CliError, usageError } from '../output/errors';
import { count } from '../output/text';
import type { SealedHeader } from './sealed';
import { SortedJournals } from './sorted-journals';

export interface Verification extends SealReport {
  readonly from: string;
  readonly to: string;
  readonly journals: number;
  readonly differences: Difference[];
}

// Far more than a header with a century of seals, or a journal of DynamoDB's largest size.
const MAX_LINE = 16_000_000;
const HOW_TO_MAKE = 'Make one with: counterpost export --format sealed';

const Day = z.iso.date();
const Header = z
  .strictObject({
    format: z.literal(SEALED_FORMAT),
    from: Day,
    to: Day,
    seals: z.array(
      z.strictObject({
        day: Day,
        journals: z.number(),
        digest: z.string(),
        previous: z.string().nullable(),
        sealedAt: z.string(),
        hash: z.string(),
      }),
    ),
  })
  .refine(({ from, to, seals }) => from <= to && to <= (seals.at(-1)?.day ?? ''));

// Strict, since a reader would take any further field to be as sealed as the rest.
const SealedJournal = z.strictObject({
  id: z.string(),
  kind: z.string(),
  transferId: z.string().nullable(),
  reverses: z.string().nullable(),
  description: z.string(),
  actor: z.string(),
  postedAt: z.string(),
  effectiveOn: z.string().optional(),
  entries: z.array(
    z.strictObject({
      account: z.string(),
      direction: z.enum(['debit', 'credit']),
      amount: z.string(),
      currency: z.string(),
    }),
  ),
});

/** Checks a sealed export against the seals in it, with no stack. The CSV is of the very journals that were checked. */
export async function verifyExport(
  path: string,
  { csvPath, ...options }: AuditOptions & { readonly csvPath?: string },
): Promise<Verification> {
  if (!csvPath) return checkFile(path, options);
  if (existsSync(csvPath)) throw usageError(`${csvPath} exists already. Name a new file.`);
  const journals = new SortedJournals('effective');
  try {
    const result = await checkFile(path, options, (journal) => journals.add(journal));
    if (result.differences.length === 0)
      await pipeline(csvOf(journals), createWriteStream(csvPath, { flags: 'wx' }));
    return result;
  } finally {
    journals.close();
  }
}

async function checkFile(
  path: string,
  { trustedSeal, progress }: AuditOptions,
  onJournal?: (journal: Journal) => void,
): Promise<Verification> {
  let opened: { header: SealedHeader; check: SealCheck } | undefined;
  let journals = 0;
  for await (const [number, line] of linesOf(path)) {
    if (!opened) {
      const header = headerIn(line, path);
      opened = { header, check: new SealCheck(header.seals, header) };
      continue;
    }
    const { data: journal } = SealedJournal.safeParse(jsonIn(line));
    if (!journal)
      throw unreadable(`Line ${number} of ${path} is not a whole journal. The file was cut short or edited.`);
    opened.check.add(journal);
    onJournal?.(journal);
    journals += 1;
    progress?.(`Digested ${count(journals, 'journal')}`);
  }
  if (!opened) throw unreadable(`${path} is empty. ${HOW_TO_MAKE}`);

  const { header, check } = opened;
  const differences = check.differences(trustedSeal);
  const trusted = header.seals.find(({ hash }) => hash === trustedSeal);
  if (trusted && trusted.day < header.to) {
    const message = `the hash is of ${trusted.day}, and vouches for no later day. Give that of ${header.to}`;
    differences.push({ kind: 'seal', subject: 'seals', message });
  }
  return { from: header.from, to: header.to, journals, ...check.report, differences };
}

function headerIn(line: string, path: string): SealedHeader {
  const { data: header } = Header.safeParse(jsonIn(line));
  if (header) return header;
  throw unreadable(
    line.includes(SEALED_FORMAT)
      ? `The first line of ${path}, which holds the seals, is damaged. The file was cut short or edited.`
      : `${path} is not a sealed export, and no other format can be verified. ${HOW_TO_MAKE}`,
  );
}

/** The lines that are not blank, with their numbers. PowerShell's `>` writes UTF-16. */
async function* linesOf(path: string): AsyncGenerator<[number, string]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let [rest, number] = ['', 0];
  for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8');
    const [first = '', ...others] = decoder.decode(bytes, { stream: true }).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    for (const line of lines) if (++number && line.trim()) yield [number, line];
    if (rest.length > MAX_LINE)
      throw unreadable(
        `${path} has a line of over ${count(MAX_LINE, 'character')}, so it is not a sealed export.`,
      );
  }
  if (rest.trim()) yield [number + 1, rest];
}

function jsonIn(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function unreadable(message: string): CliError {
  return new CliError('unreadable_file', message);
}
