import { UnreadableFile } from '../../partners/bank-file';
import { formatBankAmount, isInMinorUnits, signedUnitsOf } from './amount';
import { camt } from './camt';
import { checkCounts, MAX_TEXT_LENGTH } from './limits';
import { mt940Format } from './mt940';
import { checkedFormat } from './own-format';
import type { BankFormat, ParsedStatement, ReadStatement, Statement } from './port';
import { type Document, documentsIn } from './zip';

const HEAD_BYTES = 4_096;
const MAX_FLAWS = 20;
const LONGEST_TAG = 30;
const COUNTED_TAGS = /<\/(?:\w{1,20}:)?(?:(Ntry)|(TxDtls)|Stmt|Rpt|Ntfctn)>|[\r\n]:(?:(61)|62[FM]):/g;

/** Reads a bank's file, or a zip of them. A team's own formats are tried first. Throws `UnreadableFile`. */
export async function readBankFile(file: Buffer, own: readonly BankFormat[] = []): Promise<ReadStatement[]> {
  const formats = [...own.map(checkedFormat), camt, mt940Format()];
  const documents = await documentsIn(file);
  await refuseIfPlainlyTooLong(documents);
  const statements: ReadStatement[] = [];
  let payments = 0;
  for (const document of documents) {
    try {
      const format = await formatOf(document, formats);
      for await (const statement of format.read(document.open())) {
        payments += Math.max(statement.entries, statement.lines.length);
        checkCounts(payments, statements.push({ ...withTotals(statement), format: format.name }));
      }
    } catch (error) {
      const where = document.name ? `${JSON.stringify(document.name.slice(-MAX_TEXT_LENGTH))}: ` : '';
      throw new UnreadableFile(where + causeOf(error as Error));
    }
  }
  if (statements.length === 0) throw new UnreadableFile('The file holds no statement.');
  return statements;
}

/** Reading does no I/O, so any error would come again. Another's message may quote a name, and is left out. */
function causeOf({ name, message }: Error): string {
  return name === 'UnreadableFile'
    ? message
    : `The file has something that its reader does not expect (${name}). Ask the bank for another copy.`;
}

async function formatOf({ open }: Document, formats: readonly BankFormat[]): Promise<BankFormat> {
  let head = Buffer.alloc(0);
  for await (const chunk of open()) {
    head = Buffer.concat([head, chunk]).subarray(0, HEAD_BYTES);
    if (head.length === HEAD_BYTES) break;
  }
  const format = formats.find((each) => each.recognises(head));
  if (format) return format;
  if (!head.toString().trim()) throw new UnreadableFile('The file is empty.');
  const own = formats.slice(0, -2).map(({ name }) => `${name}, `);
  throw new UnreadableFile(
    `The file is not ${own.join('')}camt.053, camt.052, camt.054 or MT940. Download one of those from the bank.`,
  );
}

/** Counting tags takes a fraction of the time that parsing would take to reach a limit. */
async function refuseIfPlainlyTooLong(documents: readonly Document[]): Promise<void> {
  let [entries, details, statements] = [0, 0, 0];
  for (const { open } of documents) {
    let before = '';
    for await (const chunk of open()) {
      // Without its zero bytes, a tag in UTF-16 is the same.
      const text = before + chunk.toString('latin1').replaceAll('\0', '');
      for (const { 0: tag, 1: entry, 2: detail, 3: line, index } of text.matchAll(COUNTED_TAGS)) {
        if (index + tag.length <= before.length) continue;
        if (entry ?? line) entries++;
        else if (detail) details++;
        else statements++;
      }
      before = text.slice(-LONGEST_TAG);
      checkCounts(Math.max(entries, details), statements);
    }
  }
}

function withTotals(statement: ParsedStatement): Statement {
  const { kind, id, account, currency, opening, closing, lines } = statement;
  if (Math.max(id.length, account.length) > MAX_TEXT_LENGTH)
    throw new UnreadableFile(`A statement has an id or an account of over ${MAX_TEXT_LENGTH} characters.`);
  const flaws: string[] = [];
  const foreign = new Set<number>();
  let net = 0n;
  for (const line of lines) {
    const units = signedUnitsOf(line.amount);
    if (line.currency !== currency) foreign.add(line.entry);
    else net += line.direction === 'debit' ? -units : units;
    if (!isInMinorUnits({ units, currency: line.currency }))
      flaws.push(`Entry ${line.entry}: The amount has more decimals than ${line.currency} has.`);
  }

  const shown = (units: bigint): string => formatBankAmount({ units, currency });
  const expected = opening && shown(signedUnitsOf(opening) + net);
  const imbalances: string[] = [];
  if (kind === 'statement' && !opening) imbalances.push('The statement has no opening balance.');
  if (kind === 'statement' && !closing) imbalances.push('The statement has no closing balance.');
  if (expected && closing && expected !== closing)
    imbalances.push(
      `The opening balance ${opening} and the entries ${shown(net)} make ${expected}, but it closes at ${closing}.`,
    );
  if (foreign.size > 0)
    imbalances.push(`Entries that are not in ${currency} were left out of the net: ${foreign.size}.`);

  const all = [...imbalances, ...(statement.flaws ?? []), ...flaws];
  const more = all.length > MAX_FLAWS ? [`And ${all.length - MAX_FLAWS} more.`] : [];
  return {
    ...statement,
    net: shown(net),
    addsUp: expected !== undefined && expected === closing && foreign.size === 0,
    flaws: [...all.slice(0, MAX_FLAWS).map((flaw) => flaw.slice(0, 300)), ...more],
  };
}
