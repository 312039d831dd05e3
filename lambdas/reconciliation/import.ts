import { balancesOf, type StatementBalances } from './day-balances';
import { identify } from './identity';
import type { MatchKind } from './line';
import type { LineResult } from './results';
import { MAX_BATCH_LINES, type NumberedLine, type Statement, type StatementSummary } from './statement';
import type { Registration } from './statements';

/** The stack's side of an import. A large statement fits no single request, so its caller drives it. */
export interface Reconciler<Balance = unknown> {
  register(summary: StatementSummary): Promise<Registration>;
  /** Gives the results in the order of the lines. */
  reconcile(statementId: string, lines: readonly NumberedLine[]): Promise<readonly LineResult[]>;
  /** Called once every line is matched. */
  balance?(statementId: string, balances: StatementBalances): Promise<Balance>;
}

export interface ImportResult<Balance = unknown> {
  /** False if the import found nothing that an earlier one had not. */
  readonly changed: boolean;
  readonly matched: Record<MatchKind, number>;
  readonly breaks: Partial<
    Pick<LineResult, 'entry' | 'reason' | 'caseId' | 'transferId' | 'isClosed' | 'isBooked'>
  >[];
  readonly balance?: Balance;
}

const PARALLEL_BATCHES = 4;
// The API takes a body of 64 KiB.
const MAX_BATCH_BYTES = 60_000;

export async function importStatement<Balance>(
  reconciler: Reconciler<Balance>,
  statement: Statement,
  onProgress?: (linesDone: number) => void,
): Promise<ImportResult<Balance>> {
  const { summary, lines } = identify(statement);
  const { statementId, isNew, breaks } = await reconciler.register(summary);
  const results: LineResult[] = [];
  let changed = isNew;
  let undecided = lines;
  for (const round of [1, 2, undefined] as const) {
    const sent = undecided.map((line) => ({ ...line, round }));
    undecided = [];
    for (const batches of inTurn(sent)) {
      const answers = await Promise.all(batches.map((batch) => reconciler.reconcile(statementId, batch)));
      const asked = batches.flat();
      for (const [index, result] of answers.flat().entries()) {
        changed ||= result.isNew;
        if (result.isDeferred) undecided.push(...asked.slice(index, index + 1));
        else results.push(result);
      }
      onProgress?.(results.length);
    }
  }

  const matched = { payout: 0, return: 0, deposit: 0, withdrawal: 0 };
  const allBreaks: ImportResult['breaks'] = [...breaks];
  for (const { outcome, entry, reason, caseId, transferId, isClosed, isBooked } of results.sort(
    (a, b) => a.entry - b.entry,
  )) {
    if (outcome !== 'break') matched[outcome]++;
    if (reason) allBreaks.push({ entry, reason, caseId, transferId, isClosed, isBooked });
  }
  const balance = await reconciler.balance?.(statementId, balancesOf(statement, summary));
  return { changed, matched, breaks: allBreaks, balance };
}

/** The batches that may be sent together. Debits go first, since a return needs its payout to have been paid. */
function* inTurn(lines: readonly NumberedLine[]): Generator<NumberedLine[][]> {
  for (const direction of ['debit', 'credit']) {
    const batches = batchesOf(lines.filter((line) => line.direction === direction));
    for (let start = 0; start < batches.length; start += PARALLEL_BATCHES) {
      yield batches.slice(start, start + PARALLEL_BATCHES);
    }
  }
}

function batchesOf(lines: readonly NumberedLine[]): NumberedLine[][] {
  const batches: NumberedLine[][] = [];
  let bytes = 0;
  for (const line of lines) {
    const size = Buffer.byteLength(JSON.stringify(line));
    const last = batches.at(-1);
    const fits = last && last.length < MAX_BATCH_LINES && bytes + size <= MAX_BATCH_BYTES;
    if (fits) last.push(line);
    else batches.push([line]);
    bytes = fits ? bytes + size : size;
  }
  return batches;
}
