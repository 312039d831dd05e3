import { type Command, Option } from 'commander';
import type { Beneficiary, Counterpost, NewQuote, NewReceiveQuote } from '../../client';
import { usageError } from '../../output/errors';
import { keyValuePairs } from '../options';

// The flags that say how much is sent, and to whom.

export interface AmountOptions {
  readonly amount?: string;
  readonly receive?: string;
  readonly to: string;
  readonly corridor?: string;
}

export interface BeneficiaryOptions {
  readonly name: string;
  readonly phone?: string;
  readonly iban?: string;
  readonly provider?: string;
  readonly field?: Record<string, string>;
  readonly type?: string;
}

type Amounts = Omit<NewQuote, 'beneficiary'> | Omit<NewReceiveQuote, 'beneficiary'>;

export function withAmountOptions(command: Command): Command {
  return command
    .option('--amount <amount>', "in the sender's currency, fee included, such as 1000.00")
    .addOption(
      new Option('--receive <amount>', 'instead: exactly what the beneficiary gets').conflicts('amount'),
    )
    .requiredOption('--to <currency>', 'the currency that the beneficiary receives')
    .option('--corridor <id>', 'where several serve the two currencies');
}

export function withBeneficiaryOptions(command: Command): Command {
  return command
    .requiredOption('--name <name>', "the beneficiary's name")
    .option('--phone <number>', "the beneficiary's mobile wallet")
    .addOption(new Option('--iban <iban>', "the beneficiary's bank account").conflicts(['phone', 'provider']))
    .option('--provider <name>', "the wallet's provider, where a corridor has several")
    .addOption(
      new Option(
        '--field <name=value>',
        'each field of another kind of account, as `corridors list` names them',
      )
        .argParser(keyValuePairs)
        .conflicts(['phone', 'iban', 'provider']),
    )
    .addOption(
      new Option('--type <type>', 'its type, if the fields fit more than one').conflicts(['phone', 'iban']),
    );
}

/** Checks the flags at once, and takes the sender's currency later, since that needs a request. */
export function amountsOf({
  amount,
  receive,
  to,
  corridor: corridorId,
}: AmountOptions): (from: string) => Amounts {
  if (amount !== undefined)
    return (from) => ({ send: { amount, currency: from }, receiveCurrency: to, corridorId });
  if (receive !== undefined)
    return (from) => ({ receive: { amount: receive, currency: to }, sendCurrency: from, corridorId });
  throw usageError('Give --amount for what the sender pays, or --receive for what the beneficiary gets.');
}

export async function beneficiaryOf(
  connect: () => Counterpost,
  { name, phone, iban, provider, field, type, to }: BeneficiaryOptions & AmountOptions,
): Promise<Beneficiary> {
  if (iban !== undefined) return { type: 'iban', name, iban };
  if (phone !== undefined) return { type: 'mobile_money', name, phone, provider };
  if (!field) throw usageError('Give --phone or --iban, or --field for another kind of account.');
  return {
    ...field,
    name,
    type: type ?? (await typeWithFields(connect(), to.toUpperCase(), Object.keys(field))),
  };
}

async function typeWithFields(client: Counterpost, to: string, given: readonly string[]): Promise<string> {
  const corridors = (await client.corridors.list().all()).filter((corridor) => corridor.to === to);
  const fieldsByType = new Map(
    corridors.map((each) => [each.beneficiary.type, Object.keys(each.beneficiaryType.fields)]),
  );
  const [only, another] = [...fieldsByType].filter(([, fields]) =>
    given.every((key) => fields.includes(key)),
  );
  if (only && !another) return only[0];
  const known = [...fieldsByType].map(([type, fields]) => `${type} (${fields.join(', ')})`).join(', ');
  if (!known) throw usageError(`No corridor pays ${to}. \`corridors list\` shows those that there are.`);
  throw usageError(
    `${to} is paid to: ${known}. ${only ? 'Say which with --type.' : 'Give those with --field.'}`,
  );
}
