import { isDeepStrictEqual } from 'node:util';
import { auditFailed, unaccepted } from '../../../lambdas/books/blocker';
import { periodOfMonth } from '../../../lambdas/time/dates';
import { auditPeriod } from '../../audit/period';
import { ApiError, type Blocker, type Counterpost, type MonthDetail } from '../../client';
import type { Mapping } from '../../export/mapping';
import { summaryRows } from '../../export/summary';
import { CliError, EXIT, usageError } from '../../output/errors';
import { count, moment } from '../../output/text';
import { agrees } from '../ask';
import type { Context } from '../context';
import { readMapping } from '../mapping-file';
import { checkFolder, writePack } from './folder';
import { packFiles } from './pack';

export interface CloseOptions {
  readonly check?: boolean;
  readonly out?: string;
  readonly map?: string;
  readonly column?: Record<string, string>;
  readonly sheet?: string;
  readonly accept?: string[];
  readonly note?: string;
  readonly yes?: boolean;
}

/** Each part can be repeated: a month that is closed only has its pack written, or compared. */
export async function close(context: Context, month: string, options: CloseOptions): Promise<void> {
  const { check, out = `close-${month}`, map, accept = [], note } = options;
  if (accept.length > 0 && !check && !note?.trim()) throw usageError('With --accept, say why with --note.');
  const mapping = map === undefined ? undefined : await readMapping(context, map, options);
  const client = context.client('operator');
  const folder = context.path(out);

  const found = await client.months.get(month);
  if (found.close && found.figures.trialBalance.length === 0)
    throw new CliError('no_journals', `The books begin after ${month}. Check the month.`);
  const accepted = found.close ? [...found.close.accepted.map(({ id }) => id), ...accept] : accept;
  // These come before the audit, which reads the whole month.
  if (unaccepted(found.blockers, accepted).length === 0) {
    if (!check) await checkFolder(folder, found);
    if (mapping) await checkMapping(client, month, mapping);
  }
  const blockers = [...found.blockers, ...(await auditBlockers(context, client, found))];
  const standing = unaccepted(blockers, accepted);
  if (check || standing.length > 0) {
    context.result({ ...found, blockers }, () => standingLines(found, blockers, standing));
    if (standing.length > 0) context.exitCode = EXIT.failed;
    return;
  }

  const closed = found.close ? found : await lock(context, client, { ...found, blockers }, options);
  if (!found.close) context.note(`${month} is locked. If its pack is not written, run this again.`);
  await assertUnchanged(client, closed);
  const hasFailedAudit = blockers.some(({ code }) => code === 'audit_failed');
  const files = await packFiles(client, closed, { mapping, hasFailedAudit });
  const pack = await writePack(folder, closed, files, (text) => context.progress(text));
  context.result({ ...closed, pack: { folder, ...pack } }, () => [
    closedLine(closed),
    ...(closed.close?.accepted ?? []).map(({ message }) => `Accepted: ${message}`),
    ...remarkLines(closed),
    pack.isNew ? `Wrote its pack to ${folder}.` : `The pack in ${folder} is the same as today's.`,
  ]);
}

async function auditBlockers(context: Context, client: Counterpost, found: MonthDetail): Promise<Blocker[]> {
  if (found.blockers.some(({ code }) => ['month_not_over', 'no_journals'].includes(code))) return [];
  const period = periodOfMonth(found.month);
  const { differences } = await auditPeriod(client, period, { progress: (text) => context.progress(text) });
  const [first] = differences;
  if (!first) return [];
  const message = `The audit found ${count(differences.length, 'difference')}. ${first.subject}: ${first.message}.`;
  return [{ ...auditFailed(found.month), message }];
}

/** It throws if an account that moved has no line. */
async function checkMapping(client: Counterpost, month: string, mapping: Mapping): Promise<void> {
  summaryRows(await client.reports.summary(periodOfMonth(month)), { mapping });
}

async function lock(
  context: Context,
  client: Counterpost,
  found: MonthDetail,
  { note, yes }: CloseOptions,
): Promise<MonthDetail> {
  const { month, blockers } = found;
  for await (const { id, request } of client.approvals.list({ status: 'pending' }))
    if (request.path === `/v1/ledger/months/${month}/close`) throw awaitingApproval(month, id);
  if (!yes && context.host.stdin?.isTTY) {
    context.note(...standingLines(found, blockers, []));
    if (!(await agrees(context, `Lock ${month}? It cannot be undone.`)))
      throw new CliError('declined', `${month} stays open.`);
  }
  try {
    return await client.months.close(month, { note, accept: blockers.map(({ id }) => id) });
  } catch (error) {
    const needsApproval = error instanceof ApiError && error.code === 'approval_required';
    throw needsApproval ? awaitingApproval(month, error.approvalId) : error;
  }
}

function awaitingApproval(month: string, approvalId?: string): CliError {
  return new CliError(
    'approval_required',
    `${month} stays open until a second person approves.`,
    EXIT.awaitingApproval,
    {
      lines: [
        `They run: counterpost approvals get ${approvalId}, then approve or reject.`,
        'Once they have approved, run this again to write the pack.',
      ],
      json: { approvalId },
    },
  );
}

/** The reports are read afresh from the totals, so those must still be what was locked. */
async function assertUnchanged(client: Counterpost, { month, figures }: MonthDetail): Promise<void> {
  const { accounts } = await client.ledger.trialBalance({ asOf: periodOfMonth(month).to });
  if (isDeepStrictEqual(accounts, figures.trialBalance)) return;
  throw new CliError(
    'locked_figure_changed',
    `The trial balance of ${month} is not the one that was locked, so no pack was written. Run counterpost audit.`,
  );
}

function standingLines(
  found: MonthDetail,
  blockers: readonly Blocker[],
  standing: readonly Blocker[],
): string[] {
  const { month, close } = found;
  const verdict = standing.length > 0 ? `${month} cannot be closed.` : `${month} is ready to close.`;
  return [
    close ? closedLine(found) : verdict,
    ...blockers.flatMap((each) =>
      standing.includes(each) ? blockerLines(each) : [`Accepted: ${each.message}`],
    ),
    ...(standing.length > 0 ? [''] : []),
    ...(standing.some(({ code }) => code === 'month_not_over') ? [] : remarkLines(found)),
  ];
}

function blockerLines({ id, message, remedy, isAcceptable }: Blocker): string[] {
  return [
    '',
    `- ${message}`,
    `  ${remedy}`,
    ...(isAcceptable ? [`  To go on in spite of it: --accept ${id} --note WHY`] : []),
  ];
}

function closedLine({ month, close }: MonthDetail): string {
  const approver = close?.approvedBy ? `, approved by ${close.approvedBy}` : '';
  return `${month} was closed at ${moment(close?.closedAt ?? '')} by ${close?.closedBy}${approver}.`;
}

function remarkLines({ remarks }: MonthDetail): string[] {
  return remarks.map((remark) => `Note: ${remark}`);
}
