import { type Command, Option } from 'commander';
import { describeMoney } from '../../../lambdas/money/amount';
import type { BankEntry, Counterpost } from '../../client';
import { usageError } from '../../output/errors';
import { fields, moment, table } from '../../output/text';
import type { Context } from '../context';
import { sayingHowToRepeat } from '../failure';
import {
  examples,
  idempotencyKeyOption,
  listCommand,
  type ListOptions,
  repeated,
  showList,
} from '../options';
import { dryRunLines } from '../transfer-text';

interface LinkOptions {
  readonly journal?: string[];
  readonly entry?: string[];
  readonly settlement?: true;
  readonly note?: string;
}

interface BookOptions {
  readonly account?: string;
  readonly ledgerAccount?: string;
  readonly transfer?: true;
  readonly note: string;
  readonly dryRun?: boolean;
  readonly idempotencyKey?: string;
}

export function addBankEntries(root: Command, context: Context): void {
  const entries = root.command('bank-entries').description("list the bank's entries, and link or book them");
  const api = (): Counterpost['bankEntries'] => context.client('operator').bankEntries;
  const show = (entry: BankEntry): void => context.result(entry, () => entryLines(entry));

  listCommand(entries, 'list', 'list the unlinked entries, oldest first')
    .option('--float <name>', 'only those of this ledger account')
    .option('--linked', 'list the linked ones too, newest first')
    .action(({ float, linked, ...options }: ListOptions & { float?: string; linked?: boolean }) =>
      showList(context, api().list({ float, status: linked ? undefined : 'unlinked' }), options, entryTable),
    );

  entries
    .command('get <id>')
    .description('show an entry and its link')
    .action(async (id: string) => show(await api().get(id)));

  entries
    .command('link <id>')
    .description('link an entry with what already books it; the sums must be equal, and no money moves')
    .option('--journal <id>', 'a journal; repeat for more', repeated)
    .option('--entry <id>', 'a further entry, such as its reversal; repeat for more', repeated)
    .addOption(new Option('--settlement', 'the settlement partner delivered it').conflicts('journal'))
    .option('--note <text>', 'your evidence')
    .addHelpText('after', examples('bank-entries link be_… --journal jr_…'))
    .action(async (id: string, { journal, entry, settlement, note }: LinkOptions) => {
      if (!journal && !entry && !settlement) throw usageError('Give --journal, --entry or --settlement.');
      show(await api().link(id, { journalIds: journal, entryIds: entry, settlement, note }));
    });

  entries
    .command('unlink <id>')
    .description("undo an entry's link or dismissal; no journal is reversed")
    .option('--note <text>', 'why')
    .action(async (id: string, { note }: { note?: string }) => show(await api().unlink(id, { note })));

  entries
    .command('book <id>')
    .description('post the journal that an entry lacks, and link the two')
    .option('--account <id>', "as a deposit to a customer's account, or a withdrawal from it")
    .option('--ledger-account <name>', 'against a ledger account')
    .option('--transfer', 'as the payout or the return of the transfer that it quotes')
    .requiredOption('--note <text>', 'your evidence; name no person')
    .option('--dry-run', 'show the journals, and post nothing')
    .addOption(idempotencyKeyOption())
    .addHelpText(
      'after',
      examples('bank-entries book be_… --ledger-account expense.bank_charge.EUR --note "Account fee"'),
    )
    .action(
      async (id: string, { account, ledgerAccount, transfer, note, dryRun, idempotencyKey }: BookOptions) => {
        if ([account, ledgerAccount, transfer].filter(Boolean).length !== 1)
          throw usageError('Give one of --account, --ledger-account and --transfer.');
        const request = { accountId: account, ledgerAccount, transfer, note };
        if (!dryRun) return show(await sayingHowToRepeat(api().book(id, request, { idempotencyKey })));
        const effect = await api().dryRunBook(id, request);
        context.result(effect, () => dryRunLines(effect));
      },
    );

  entries
    .command('dismiss <id>')
    .description('set aside an entry that the bank never booked, such as a duplicate')
    .requiredOption('--note <text>', 'your evidence')
    .action(async (id: string, { note }: { note: string }) => show(await api().dismiss(id, { note })));

  entries
    .command('dismiss-journal <id>')
    .description("set aside a journal that is within the first statement's opening balance")
    .requiredOption('--float <name>', 'the ledger account on which it is unlinked')
    .requiredOption('--note <text>', 'your evidence')
    .action(async (id: string, { float, note }: { float: string; note: string }) =>
      context.result(await api().dismissJournal(id, { float, note }), () => [`Dismissed ${id} on ${float}.`]),
    );
}

function amountText({ direction, amount }: BankEntry): string {
  return describeMoney(direction === 'debit' ? { ...amount, amount: `-${amount.amount}` } : amount);
}

function entryTable(entries: readonly BankEntry[]): string[] {
  const rows = entries.map((entry) => [
    entry.id,
    entry.bookedOn,
    `${entry.ageDays}`,
    amountText(entry),
    entry.link ? entry.link.journalIds.join(' ') || entry.link.kind : (entry.caseId ?? ''),
    [entry.payer?.name, entry.text ?? entry.paymentRef ?? entry.bankRef].filter(Boolean).join(': '),
  ]);
  return table(['ENTRY', 'BOOKED', 'DAYS OLD', 'AMOUNT', 'CASE OR LINK', 'TEXT'], rows, [
    'DAYS OLD',
    'AMOUNT',
  ]);
}

function entryLines(entry: BankEntry): string[] {
  const { id, status, float, bankAccount, bookedOn, bankRef, paymentRef, payer, text, link } = entry;
  return fields({
    Entry: id,
    Status: link && link.kind !== 'journals' ? link.kind : status,
    Amount: amountText(entry),
    Booked: bookedOn,
    Float: `${float} (${bankAccount})`,
    'Bank reference': bankRef,
    'Payment reference': paymentRef,
    Payer: payer && [payer.name, payer.account].filter(Boolean).join(', '),
    Text: text,
    Transfer: entry.transferId,
    File: entry.fileId,
    Case: entry.caseId,
    'Linked with': link && [...link.journalIds, ...link.entryIds.filter((each) => each !== id)].join(', '),
    'Linked by': link && `${link.by}, ${moment(link.at)}`,
  });
}
