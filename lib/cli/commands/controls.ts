import { type Command, Option } from 'commander';
import { APPROVAL_STATUSES, type ApprovalStatus } from '../../../lambdas/controls/names';
import type { Approval, AuditFilters } from '../../client';
import { fields, moment, table } from '../../output/text';
import type { Context } from '../context';
import { day, examples, listCommand, type ListOptions, showList } from '../options';

export function addControls(root: Command, context: Context): void {
  addApprovals(root, context);

  listCommand(root, 'audit-log', 'list what operators have changed')
    .option('--actor <name>', "only this person's, under any key of their name")
    .option('--object <id>', 'only those about this account, transfer, case, key or approval')
    .option('--from <day>', 'the first UTC day', day)
    .option('--to <day>', 'the last UTC day', day)
    .addHelpText('after', examples('audit-log --actor alice --from 2026-03-01'))
    .action(({ limit, all, ...filters }: ListOptions & AuditFilters) =>
      showList(context, context.client('operator').auditLog.list(filters), { limit, all }, (found) =>
        table(
          ['AT', 'BY', 'KEY', 'ACTION', 'OBJECT', 'DETAILS', 'NOTE'],
          found.map(({ at, actor, keyId, action, outcome, object, details, note }) => [
            moment(at),
            actor,
            keyId,
            outcome === 'done' ? action : `${action} (asked)`,
            object,
            Object.keys(details).length > 0 ? JSON.stringify(details) : '',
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
    .addOption(new Option('--status <status>', 'which to list').choices(APPROVAL_STATUSES).default('pending'))
    .action(({ status, ...options }: ListOptions & { status: ApprovalStatus }) =>
      showList(context, context.client('operator').approvals.list({ status }), options, (found) =>
        table(
          ['ID', 'ASKED', 'BY', 'REQUEST'],
          found.map(({ id, createdAt, askedBy, summary }) => [id, moment(createdAt), askedBy, summary]),
        ),
      ),
    );

  approvals
    .command('get <id>')
    .description('show a request, and the journals that would follow')
    .action(async (id: string) => show(await context.client('operator').approvals.get(id)));

  for (const [verb, description] of [
    ['approve', "check another person's request again, and carry it out"],
    ['reject', "turn down another person's request"],
  ] as const) {
    approvals
      .command(`${verb} <id>`)
      .description(description)
      .requiredOption('--note <text>', 'what you checked; it is never erased, so name no customer')
      .addHelpText('after', examples(`approvals ${verb} apr_… --note "Checked against statement 42"`))
      .action(async (id: string, { note }: { note: string }) =>
        show(await context.client('approver').approvals[verb](id, { note })),
      );
  }
}

function approvalLines(approval: Approval): string[] {
  const { id, status, summary, risk, request, askedBy, createdAt, expiresAt, decidedBy, note, resultId } =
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
      Asked: `by ${askedBy}, ${moment(createdAt)}`,
      Expires: status === 'pending' ? moment(expiresAt) : null,
      Effect: summary,
      Risk: risk,
      Request: `${request.method} ${request.path} ${JSON.stringify(request.body)}`,
      Result: resultId,
    }),
    ...(entries.length > 0
      ? ['', ...table(['JOURNAL', 'ACCOUNT', 'DEBIT', 'CREDIT'], entries, ['DEBIT', 'CREDIT'])]
      : []),
  ];
}
