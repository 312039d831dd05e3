import { type Command, Option } from 'commander';
import { detailsInWords } from '../../../lambdas/controls/audit-words';
import { APPROVAL_STATUSES } from '../../../lambdas/controls/names';
import { describeMoney } from '../../../lambdas/money/amount';
import type { Approval, ApprovalFilters, Approving, AuditFilters, Verdict } from '../../client';
import { fields, moment, table } from '../../output/text';
import type { Context } from '../context';
import { day, examples, listCommand, type ListOptions, showList } from '../options';

export function addControls(root: Command, context: Context): void {
  addApprovals(root, context);

  listCommand(root, 'audit-log', 'list what operators have changed')
    .option('--actor <name>', "only this person's, under any key of their name")
    .option(
      '--object <id>',
      'only those about this account, transfer, case, batch, journal, key, pair or approval',
    )
    .option('--from <day>', 'the first UTC day', day)
    .option('--to <day>', 'the last UTC day', day)
    .addHelpText('after', examples('audit-log --actor alice --from 2026-03-01'))
    .action(({ limit, all, ...filters }: ListOptions & AuditFilters) =>
      showList(context, context.client('operator').auditLog.list(filters), { limit, all }, (found) =>
        table(
          ['AT', 'BY', 'KEY', 'ACTION', 'OBJECT', 'DETAILS', 'NOTE'],
          found.map(({ at, actor, keyId, action, outcome, object, summary, details, note }) => [
            moment(at),
            actor,
            keyId,
            outcome === 'done' ? action : `${action} (asked)`,
            object,
            [summary, detailsInWords(details).join('; ')].filter(Boolean).join(' '),
            note ?? '',
          ]),
        ),
      ),
    );
}

function addApprovals(root: Command, context: Context): void {
  const approvals = root
    .command('approvals')
    .description('see and decide the requests that need a second person');
  const show = (approval: Approval): void => context.result(approval, () => approvalLines(approval));

  listCommand(approvals, 'list', 'list approvals')
    .addOption(
      new Option('--status <status>', 'which to list (default: pending, or all with --object)').choices(
        APPROVAL_STATUSES,
      ),
    )
    .option(
      '--object <id>',
      'only those that touch this account, transfer, case, batch, journal, key or pair',
    )
    .action(
      ({ object, status = object ? undefined : 'pending', ...options }: ListOptions & ApprovalFilters) =>
        showList(context, context.client('operator').approvals.list({ status, object }), options, (found) =>
          table(
            ['ID', 'STATUS', 'ASKED', 'BY', 'AMOUNT', 'REQUEST'],
            found.map((each) => [
              each.id,
              each.status === 'pending' && each.similar.length > 0 ? 'pending, repeat' : each.status,
              moment(each.createdAt),
              each.askedBy,
              each.amount ? describeMoney(each.amount) : '',
              each.summary,
            ]),
            ['AMOUNT'],
          ),
        ),
    );

  approvals
    .command('get <id>')
    .description('show all that approving a request would do, or its verdict')
    .action(async (id: string) => show(await context.client('operator').approvals.get(id)));

  const verdict = (verb: string, description: string): Command =>
    approvals
      .command(`${verb} <id>`)
      .description(description)
      .requiredOption('--note <text>', 'what you checked; it is never erased, so name no customer')
      .addHelpText('after', examples(`approvals ${verb} apr_… --note "Checked against statement 42"`));

  verdict('approve', "carry out another person's request exactly as it is shown, or not at all")
    .option('--confirm-repeat', 'approve it although another with the same effect is pending or was approved')
    .action(async (id: string, given: Approving) =>
      show(await context.client('approver').approvals.approve(id, given)),
    );

  verdict('reject', "turn down another person's request").action(async (id: string, given: Verdict) =>
    show(await context.client('approver').approvals.reject(id, given)),
  );
}

function approvalLines(approval: Approval): string[] {
  const { id, status, summary, risk, amount, askedBy, createdAt, expiresAt, decidedBy, note, resultId } =
    approval;
  const entries = approval.journals.flatMap(({ kind, reverses, entries: ofJournal }) =>
    ofJournal.map(({ account, direction, amount }) => [
      reverses ? `${kind} reversed` : kind,
      account,
      direction === 'debit' ? amount : '',
      direction === 'credit' ? amount : '',
    ]),
  );
  return [
    ...fields({
      Approval: id,
      Status: decidedBy ? `${status} by ${decidedBy}: ${note}` : status,
      [status === 'void' ? 'Because' : 'Cannot be approved']: approval.obstacle,
      Asked: `by ${askedBy}, ${moment(createdAt)}`,
      Expires: status === 'pending' ? moment(expiresAt) : null,
      Effect: summary,
      Amount: amount && describeMoney(amount),
      Risk: risk,
      'Same effect as': approval.similar
        .map((each) => `${each.id} (${each.status}, asked by ${each.askedBy})`)
        .join(', '),
      About: approval.objects.join(', '),
      ...Object.fromEntries(approval.details.map(({ label, value }) => [label, value])),
      Result: resultId,
    }),
    ...(entries.length > 0
      ? ['', ...table(['JOURNAL', 'ACCOUNT', 'DEBIT', 'CREDIT'], entries, ['DEBIT', 'CREDIT'])]
      : []),
  ];
}
