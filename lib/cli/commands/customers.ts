import type { Command } from 'commander';
import { readFileSync } from 'node:fs';
import type { Account, Holder } from '../../client';
import { CliError, usageError } from '../../output/errors';
import type { Context } from '../context';
import { examples, inputFile } from '../options';

interface HolderOptions {
  readonly holder: string;
  readonly details?: string;
}

/** The subcommands of `accounts` that correct, close and erase one. */
export function addCustomerCommands(
  accounts: Command,
  context: Context,
  show: (account: Account) => void,
): void {
  accounts
    .command('correct <id>')
    .description("correct the holder's details, for transfers from now on")
    .option('--holder <name>', "the holder's name (default: as it is)")
    .option('--details <file>', "JSON that replaces all the holder's further fields (default: as they are)")
    .addHelpText('after', examples('accounts correct acc_… --holder "Lena Fischer-Roth"'))
    .action(async (id: string, { holder, details }: Partial<HolderOptions>) => {
      if (holder === undefined && details === undefined)
        throw usageError('Give --holder, --details or both.');
      const client = context.client('operator');
      const { holder: current } = await client.accounts.get(id);
      const corrected = { name: current.name, ...(details ? readDetails(context, details) : current) };
      show(await client.accounts.correctHolder(id, { ...corrected, name: holder ?? corrected.name }));
    });

  accounts
    .command('close <id>')
    .description('close an account that is empty and has no transfer under way')
    .action(async (id: string) => show(await context.client('operator').accounts.close(id)));

  accounts
    .command('erase <id>')
    .description("erase a closed account's personal data, once its retention period is over")
    .option('--note <text>', 'for the approver')
    .option('--yes', 'confirm it, since it cannot be undone')
    .action(async (id: string, { note, yes }: { note?: string; yes?: boolean }) => {
      if (!yes)
        throw usageError(
          `Erasure cannot be undone. Check with counterpost accounts get ${id}, then add --yes.`,
        );
      show(await context.client('operator').accounts.erase(id, { note }));
    });
}

export function readDetails(context: Context, file: string): Partial<Holder> {
  const path = inputFile(context, file, 1);
  const text = new TextDecoder().decode(readFileSync(path));
  try {
    return JSON.parse(text) as Partial<Holder>;
  } catch (error) {
    throw new CliError('unreadable_file', `${path} is not JSON: ${(error as Error).message}`);
  }
}
