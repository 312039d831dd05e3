import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { parse } from 'csv-parse';
import * as z from 'zod/mini';
import { decimalsOf } from '../../money/currency';
import { splitDecimal } from '../../money/decimal';
import type { Clock } from '../../store/clock';
import { DAY_MS, isoTime } from '../../time/dates';
import type { connector } from './api';
import { unknownOutcome } from './replies';

export interface Wallet {
  readonly country: string;
  readonly currency: string;
  readonly provider?: string;
}

/** One movement of a wallet. The phone number beside it is never read. */
export interface WalletLine {
  readonly at: number;
  /** Empty unless it belongs to a payment. */
  readonly paymentId: string;
  readonly type: string;
  readonly amountMinor: bigint;
  /** After it. */
  readonly balanceMinor: bigint;
}

export interface StatementSource {
  readonly connect: ReturnType<typeof connector>;
  readonly fetch: typeof fetch;
  readonly clock: Clock;
  readonly baseUrl: string;
  readonly callbackUrl?: string;
}

// pawaPay's limit is 31 days.
export const MAX_STATEMENT_MS = 30 * DAY_MS;
const EXACT_DECIMALS = 18;
const POLL_MS = 3_000;
const MAX_POLLS = 60;
const DOWNLOAD_MS = 180_000;
const MAX_LINES = 2_000_000;
const MAX_LINE_BYTES = 65_536;
const GZIP_MARK = 0x1f;
const COLUMNS = ['creation date', 'transaction id', 'type', 'amount', 'balance'];
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(?: ?(?:Z|UTC|\+00(?::?00)?))?$/;

const Accepted = z.object({
  status: z.literal('ACCEPTED'),
  statementId: z.string().check(z.regex(/^[\w-]{1,64}$/)),
});
const Found = z.object({
  data: z.object({
    status: z.enum(['PROCESSING', 'COMPLETED', 'FAILED']),
    downloadUrl: z.nullish(z.string()),
  }),
});

/** A wallet's lines from `from` until before `to`, oldest first. Both are whole seconds. */
export async function walletLines(
  source: StatementSource,
  wallet: Wallet,
  from: number,
  to: number,
): Promise<WalletLine[]> {
  const lines: WalletLine[] = [];
  for (let start = from; start < to; start += MAX_STATEMENT_MS) {
    const end = Math.min(to, start + MAX_STATEMENT_MS);
    await download(source, await generate(source, wallet, start, end), wallet, (line) => {
      if (line.at >= start && line.at < end && lines.push(line) > MAX_LINES)
        throw unreadable(`over ${MAX_LINES} lines`);
    });
  }
  return lines.sort((a, b) => a.at - b.at);
}

/** In minor units. pawaPay may give more decimals than the currency has. */
export function signedAmount(text: string, currency: string): bigint {
  return rounded(exactAmount(text), currency);
}

/** In units of 10^-18. */
function exactAmount(text: string): bigint {
  const { whole, fraction } = splitDecimal(text.replace(/^[-+]/, ''));
  if (whole.length > EXACT_DECIMALS || fraction.length > EXACT_DECIMALS)
    throw new RangeError('Too many digits.');
  return BigInt(whole + fraction.padEnd(EXACT_DECIMALS, '0')) * (text.startsWith('-') ? -1n : 1n);
}

/** A half goes up, so that a whole amount moves a rounded balance by exactly itself. */
function rounded(exact: bigint, currency: string): bigint {
  const unit = 10n ** BigInt(EXACT_DECIMALS - decimalsOf(currency));
  const raised = exact + unit / 2n;
  return (raised - (((raised % unit) + unit) % unit)) / unit;
}

async function generate(
  { connect, clock, callbackUrl }: StatementSource,
  wallet: Wallet,
  start: number,
  end: number,
): Promise<string> {
  const [startDate, endDate] = [start, end].map((time) => isoTime(time).slice(0, 19));
  const asked = await (
    await connect()
  )('POST', 'statements', { wallet, callbackUrl, startDate, endDate, compressed: true });
  const statementId = Accepted.safeParse(asked.json).data?.statementId;
  if (!statementId) throw unknownOutcome(asked);
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    await clock.sleep(POLL_MS);
    const reply = await (await connect())('GET', `statements/${statementId}`);
    if (reply.status !== 200) throw unknownOutcome(reply);
    const { status, downloadUrl } = Found.safeParse(reply.json).data?.data ?? {};
    if (status === 'FAILED') throw new Error(`pawaPay failed to make the statement ${statementId}.`);
    if (status === 'COMPLETED' && downloadUrl) return downloadUrl;
  }
  throw new Error(
    `pawaPay had not made the statement ${statementId} after ${(MAX_POLLS * POLL_MS) / 1000} seconds.`,
  );
}

/** The link is signed, so it is sent no token, and no error quotes it. */
async function download(
  source: StatementSource,
  url: string,
  wallet: Wallet,
  take: (line: WalletLine) => void,
): Promise<void> {
  if (!url.startsWith('https://') && !url.startsWith(`${source.baseUrl}/`))
    throw unreadable('a link that is not https');
  const signal = AbortSignal.timeout(DOWNLOAD_MS);
  const response = await source.fetch(url, { signal, redirect: 'manual' }).catch(() => undefined);
  if (response?.status !== 200 || !response.body)
    throw new Error(
      `pawaPay's statement could not be downloaded: ${response ? `HTTP ${response.status}` : 'no reply'}.`,
    );

  const chunks = Readable.fromWeb(response.body as ReadableStream)[
    Symbol.asyncIterator
  ]() as AsyncIterableIterator<Buffer>;
  const first = (await chunks.next()).value as Buffer | undefined;
  const bytes = Readable.from(
    (async function* () {
      if (first) yield first;
      yield* chunks;
    })(),
  );
  let columns: number[] | undefined;
  const rows = parse({ bom: true, trim: true, skip_empty_lines: true, max_record_size: MAX_LINE_BYTES });
  // A failure reaches the reader through `rows`. The file comes unpacked if it was served with a Content-Encoding.
  pipeline([bytes, ...(first?.[0] === GZIP_MARK ? [createGunzip()] : []), rows]).catch(() => undefined);
  try {
    for await (const row of rows as AsyncIterable<string[]>) {
      if (columns)
        take(
          lineOf(
            columns.map((column) => row[column] ?? ''),
            wallet,
          ),
        );
      else columns = columnsOf(row);
    }
  } catch (error) {
    // The parser's errors quote the line, and so a phone number.
    throw error instanceof UnreadableStatement ? error : unreadable('a broken or unfinished line');
  }
  if (!columns) throw unreadable('no header');
}

function columnsOf(header: readonly string[]): number[] {
  const names = header.map((name) => name.toLowerCase().replace(/[\s_]+/g, ' '));
  const missing = COLUMNS.filter((name) => !names.includes(name));
  if (missing.length > 0) throw unreadable(`no column "${missing.join('", "')}"`);
  return COLUMNS.map((name) => names.indexOf(name));
}

function lineOf(
  [time = '', id = '', type = '', amount = '', balance = '']: string[],
  { currency }: Wallet,
): WalletLine {
  const [, day, clock] = TIME.exec(time) ?? [];
  const at = Date.parse(`${day}T${clock}Z`);
  if (Number.isNaN(at)) throw unreadable('a time that is not like 2026-03-31 14:05:00');
  const [moved = 0n, after = 0n] = [amount, balance].map((text) => {
    try {
      return exactAmount(text);
    } catch {
      throw unreadable(`an amount that is not one of ${currency}, like -1234.50`);
    }
  });
  // Only balances are rounded, so the lines add up to them however many fractions they have.
  const balanceMinor = rounded(after, currency);
  const amountMinor = balanceMinor - rounded(after - moved, currency);
  // Read without their signs, fees would be booked as refunds.
  if (/^(payout|remittance)$/i.test(type) && amountMinor > 0n)
    throw unreadable('a payout with no minus sign');
  return { at, paymentId: id.toLowerCase(), type, amountMinor, balanceMinor };
}

class UnreadableStatement extends Error {}

function unreadable(what: string): Error {
  return new UnreadableStatement(`pawaPay's statement has ${what}, so nothing was booked from it.`);
}
