import { unaccepted } from '../../../lambdas/books/blocker';
import { periodOfMonth } from '../../../lambdas/time/dates';
import { ApiError, type Blocker, type Counterpost, type MonthDetail, type Pack } from '../../client';
import type { Mapping } from '../../export/mapping';
import { mappedRows, summaryCsv } from '../../export/summary';
import { CliError, EXIT, usageError } from '../../output/errors';
import { moment } from '../../output/text';
import { agrees } from '../ask';
import type { Context } from '../context';
import { readMapping } from '../mapping-file';
import { checkFolder, savePack } from './folder';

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

const PACK_WAIT_MS = 3_600_000;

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
  const standing = unaccepted(found.blockers, accept);
  // A wrong map or folder is found before anything is locked.
  const summary = mapping && standing.length === 0 ? await mappedSummary(client, month, mapping) : undefined;
  if (check || standing.length > 0) {
    context.result(found, () => standingLines(found, standing));
    if (standing.length > 0) context.exitCode = EXIT.failed;
    return;
  }
  await checkFolder(folder, found);

  const closed = found.close ? found : await lock(context, client, found, options);
  if (!found.close) context.note(`${month} is locked. If its pack is not written, run this again.`);
  const accepted = closed.close?.accepted ?? [];
  const pack = await readyPack(context, client, month, [...accept, ...accepted.map(({ id }) => id)]);
  const saved = await savePack(client, pack, { folder, summary, progress: (text) => context.progress(text) });
  context.result({ ...closed, pack: { folder, ...saved } }, () => [
    closedLine(closed),
    ...accepted.map(({ message }) => `Accepted: ${message}`),
    ...remarkLines(closed),
    saved.isNew ? `Wrote its pack to ${folder}.` : `The pack in ${folder} is the same as today's.`,
  ]);
}

/** It throws if an account that moved has no line. */
async function mappedSummary(client: Counterpost, month: string, mapping: Mapping): Promise<string> {
  return summaryCsv(mappedRows(await client.reports.summary(periodOfMonth(month)), { mapping }));
}

async function readyPack(
  context: Context,
  client: Counterpost,
  month: string,
  accept: readonly string[],
): Promise<Pack> {
  context.progress('Waiting for the pack');
  const signal = AbortSignal.timeout(PACK_WAIT_MS);
  const pack = await client.months.pack(month, { signal }).catch((error: unknown) => {
    const message = `The pack of ${month} is still being written. Run this again later.`;
    throw signal.aborted ? new CliError('pack_not_ready', message, EXIT.underWay) : error;
  });
  const { status, problem } = pack;
  if (!problem || (status === 'ready' && accept.includes(problem.code))) return pack;
  const lines = [problem.remedy, ...(status === 'ready' ? [acceptLine(problem.code)] : [])];
  throw new CliError(problem.code, problem.message, EXIT.failed, { lines });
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
    context.note(...standingLines(found, []));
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

function standingLines(found: MonthDetail, standing: readonly Blocker[]): string[] {
  const { month, close, blockers } = found;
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
  return ['', `- ${message}`, `  ${remedy}`, ...(isAcceptable ? [`  ${acceptLine(id)}`] : [])];
}

function acceptLine(id: string): string {
  return `To go on in spite of it: --accept ${id} --note WHY`;
}

function closedLine({ month, close }: MonthDetail): string {
  const approver = close?.approvedBy ? `, approved by ${close.approvedBy}` : '';
  return `${month} was closed at ${moment(close?.closedAt ?? '')} by ${close?.closedBy}${approver}.`;
}

function remarkLines({ remarks }: MonthDetail): string[] {
  return remarks.map((remark) => `Note: ${remark}`);
}
