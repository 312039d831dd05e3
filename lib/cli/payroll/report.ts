import { describeMoney, formatMoney, parseAmount } from '../../../lambdas/money/amount';
import { hasEnded } from '../../client';
import type { Context } from '../context';
import { CliError, EXIT } from '../errors';
import { count, table } from '../text';
import { destinationOf } from '../transfer-text';
import type { RowProblem } from './cells';
import { isRefunded } from './history';
import type { Payment } from './rows';
import type { RowOutcome } from './send';

export function totalOf(payments: readonly Payment[], currency: string): bigint {
  return payments.reduce((sum, { amount }) => sum + parseAmount(amount, currency), 0n);
}

export function inWords(amountMinor: bigint, currency: string): string {
  return describeMoney(formatMoney({ amountMinor, currency }));
}

export function refuseBadRows(found: readonly RowProblem[]): void {
  if (found.length === 0) return;
  const problems = found.toSorted((a, b) => a.line - b.line);
  const lines = new Set(problems.map(({ line }) => line));
  throw new CliError('bad_rows', `${count(lines.size, 'row')} cannot be sent, so nothing was.`, EXIT.failed, {
    lines: problems.map(({ line, message }) => `Line ${line}: ${message}`),
    json: { problems },
  });
}

export function showRows(context: Context, payments: readonly Payment[], currency: string): void {
  const rows = payments.map(({ line, beneficiary: { type, ...beneficiary }, ...rest }) => ({
    ...beneficiary,
    ...rest,
    currency,
  }));
  context.result({ rows }, () => [
    ...table(
      ['LINE', 'NAME', 'TO', 'AMOUNT', 'PAID OUT IN', 'REFERENCE'],
      payments.map(({ line, beneficiary, amount, receiveCurrency, reference }) => [
        `${line}`,
        beneficiary.name,
        destinationOf(beneficiary),
        describeMoney({ amount, currency }),
        receiveCurrency,
        reference,
      ]),
      ['LINE', 'AMOUNT'],
    ),
    '',
    `${count(payments.length, 'payment')}, ${inWords(totalOf(payments, currency), currency)} in all. Nothing was sent.`,
  ]);
}

export function showOutcomes(
  context: Context,
  outcomes: ReadonlyMap<Payment, RowOutcome>,
  hasWaited?: boolean,
): void {
  const rows = [...outcomes]
    .map(([{ line, beneficiary }, result]) => {
      const transfer = 'transfer' in result ? result.transfer : undefined;
      const detail = 'detail' in result ? result.detail : transfer?.failure?.message;
      return {
        line,
        name: beneficiary.name,
        outcome: result.outcome,
        transferId: transfer?.id,
        status: transfer?.status,
        detail,
      };
    })
    .sort((a, b) => a.line - b.line);
  const [sent, alreadySent, refused] = ['sent', 'already_sent', 'refused'].map(
    (wanted) => rows.filter(({ outcome }) => outcome === wanted).length,
  );
  const transfers = [...outcomes.values()].flatMap((result) =>
    'transfer' in result ? [result.transfer] : [],
  );
  const troubled = rows.filter(({ status }) => status !== 'completed' && status !== 'processing');
  const statuses = [...new Set(transfers.map(({ status }) => status))].map(
    (status) => `${transfers.filter((each) => each.status === status).length} ${status}`,
  );

  context.result({ sent, alreadySent, refused, rows }, () => [
    ...troubled.map(({ line, name, status = 'refused', transferId, detail = '' }) =>
      `Line ${line}, ${name}: ${status}${transferId ? ` (${transferId})` : ''}. ${detail}`.trim(),
    ),
    `Sent ${sent}, already sent ${alreadySent}, refused ${refused}. Now: ${statuses.join(', ') || 'no transfers'}.`,
  ]);
  const earlierDays = [...outcomes.values()]
    .flatMap((result) => (result.outcome === 'already_sent' ? [result.transfer.createdAt.slice(0, 10)] : []))
    .sort();
  if (earlierDays.length > 0)
    context.note(
      `${count(earlierDays.length, 'row')} had been sent before, the first on ${earlierDays[0]}. A new pay run needs new references.`,
    );
  if (transfers.some(isRefunded))
    context.note('To send the rejected and refunded rows again, add --retry-refunded.');
  if (troubled.some(({ status }) => !status || hasEnded({ status }))) context.exitCode = EXIT.failed;
  else if (hasWaited && !transfers.every(hasEnded)) context.exitCode = EXIT.underWay;
}
