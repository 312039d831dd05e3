import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { z } from 'zod';
import { formatAmount, parseAmount } from '../../../lambdas/money/amount';
import type { Received, Reply } from '../support/server';

const COUNTRIES = { KEN: 'KES', UGA: 'UGX', ZMB: 'ZMW' } as Record<string, string>;
const LAG_MS = 20 * 60_000;
const MAX_RANGE_MS = 31 * 86_400_000;

const time = z.string().regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/);
const StatementRequest = z.strictObject({
  wallet: z.strictObject({ country: z.string(), currency: z.string() }),
  callbackUrl: z.url(),
  startDate: time,
  endDate: time,
  compressed: z.boolean().optional(),
});

interface Line {
  country: string;
  at: number;
  type: string;
  id: string;
  amountMinor: bigint;
  balanceMinor: bigint;
}

/** The stand-in's wallets. Statements are 20 minutes behind, newest line first, and ready at the second asking. */
export class Wallets {
  clock = { now: () => Date.now() };
  readonly lines: Line[] = [];
  readonly requests: z.infer<typeof StatementRequest>[] = [];
  /** Changes a statement's text on its way out. */
  rewrite = (csv: string): string | Buffer => csv;
  private readonly statements = new Map<string, { file: string | Buffer; asked: number }>();

  balanceOf(country: string) {
    return this.lines.findLast((line) => line.country === country)?.balanceMinor ?? 0n;
  }

  /** Money out is negative. */
  book(country: string, type: string, amount: string | bigint, id = '') {
    const amountMinor =
      typeof amount === 'bigint'
        ? amount
        : parseAmount(amount.replace('-', ''), COUNTRIES[country]!) * (amount.startsWith('-') ? -1n : 1n);
    const at = this.clock.now() - (this.clock.now() % 1000);
    this.lines.push({
      country,
      at,
      type,
      id,
      amountMinor,
      balanceMinor: this.balanceOf(country) + amountMinor,
    });
    return amountMinor;
  }

  download({ path, headers }: Received): Reply {
    // A signed link takes no second proof.
    if (headers.authorization) return { status: 400 };
    return { body: this.statements.get(path.replace('/downloads/', ''))?.file ?? '' };
  }

  answer({ method, path, headers, body }: Received): Reply | undefined {
    if (path === '/v2/wallet-balances') {
      const balances = Object.entries(COUNTRIES).map(([country, currency]) => {
        return { country, currency, provider: '', balance: formatAmount(this.balanceOf(country), currency) };
      });
      return { body: { balances } };
    }
    if (path === '/v2/statements' && method === 'POST') return this.generate(body);
    if (!path.startsWith('/v2/statements/')) return undefined;
    const statementId = path.replace('/v2/statements/', '');
    const statement = this.statements.get(statementId);
    if (!statement) return { body: { status: 'NOT_FOUND' } };
    const done = { status: 'COMPLETED', downloadUrl: `http://${headers.host}/downloads/${statementId}` };
    return {
      body: {
        status: 'FOUND',
        data: { statementId, ...(statement.asked++ ? done : { status: 'PROCESSING' }) },
      },
    };
  }

  private generate(body: string): Reply {
    const request = StatementRequest.safeParse(JSON.parse(body)).data;
    const [from, to] = [Date.parse(`${request?.startDate}Z`), Date.parse(`${request?.endDate}Z`)];
    if (!request || !(from < to && to - from <= MAX_RANGE_MS))
      return {
        status: 400,
        body: { status: 'REJECTED', failureReason: { failureCode: 'INVALID_PARAMETER' } },
      };
    this.requests.push(request);
    const { country, currency } = request.wallet;
    const rows = this.lines
      .filter(({ at }) => at >= from && at <= Math.min(to, this.clock.now() - LAG_MS))
      .filter((line) => line.country === country)
      .map(({ at, id, type, amountMinor, balanceMinor }) => {
        const created = new Date(at).toISOString().slice(0, 19).replace('T', ' ');
        const [amount, balance] = [amountMinor, balanceMinor].map((each) => formatAmount(each, currency));
        return [
          created,
          id && '254712345678',
          id,
          amount,
          currency,
          country,
          '',
          type,
          balance,
          '"a, b"',
        ].join();
      });
    const header = 'Creation Date,MSISDN,Transaction ID,Amount,Currency,Country,MNO,Type,Balance,Reason';
    const text = this.rewrite(`${[header, ...rows.reverse()].join('\n')}\n`);
    const statementId = randomUUID();
    const file = request.compressed && typeof text === 'string' ? gzipSync(text) : text;
    this.statements.set(statementId, { file, asked: 0 });
    return { body: { status: 'ACCEPTED', statementId } };
  }
}
