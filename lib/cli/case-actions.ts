import { setTimeout as sleep } from 'node:timers/promises';
import { describeMoney } from '../../lambdas/money/amount';
import type { Case, CaseAction, Counterpost, DryRun } from '../client';
import { isRefusalOfOne } from '../client/errors';
import { EXIT, usageError } from '../output/errors';
import { count, table } from '../output/text';
import type { Context } from './context';
import { failureOf } from './failure';
import { dryRunLines } from './transfer-text';

export interface CaseSelection {
  readonly status?: Case['status'];
  readonly reason?: string;
  readonly partner?: string;
}

export interface ActOptions extends CaseSelection {
  readonly note?: string;
  readonly account?: string;
  readonly journal?: string;
  readonly all?: boolean;
  readonly limit?: number;
  readonly rate: number;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

interface CaseResult extends Pick<Case, 'id' | 'transferId' | 'amount'> {
  outcome: 'planned' | 'done' | 'awaiting_approval' | 'skipped' | 'refused' | 'unknown';
  detail?: string;
  /** In a dry run. */
  effect?: DryRun;
}

const DRY_RUN_NOTE = 'Dry run';

export async function* selectedCases(
  client: Counterpost,
  { status = 'open', reason, partner }: CaseSelection,
): AsyncGenerator<Case> {
  for await (const found of client.cases.list({ status, reason })) {
    if (partner === undefined || found.partner === partner) yield found;
  }
}

export async function actOnCases(
  context: Context,
  action: CaseAction,
  ids: string[],
  options: ActOptions,
): Promise<void> {
  checkUsage(action, ids, options);
  const client = context.client('operator');
  // All are read first, or a retry that fails again would open a case that this run then picks up.
  const results = plan(await chosenCases(client, ids, options), action, options.limit);
  const planned = results.filter(({ outcome }) => outcome === 'planned');
  // The API's dry run needs the action's own scope, while listing what is chosen needs only `read`.
  if (!options.dryRun || (await client.me()).scopes.includes('cases'))
    await carryOut(context, client, planned, action, options);
  else context.note('To see the journals too, use a key with the scope cases.');

  const done = planned.filter(({ outcome }) => outcome === 'done').length;
  context.result({ action, dryRun: options.dryRun === true, cases: results }, () => [
    ...(results.length > 0 ? [...resultTable(results), ''] : []),
    ...planned.flatMap(({ id, effect }) => (effect ? [id, ...dryRunLines(effect), ''] : [])),
    options.dryRun
      ? `Would take ${action} on ${count(planned.filter(({ outcome }) => outcome === 'planned').length, 'case')}. Nothing was done.`
      : `Took ${action} on ${done} of ${count(results.length, 'case')}.`,
  ]);
  const isMissed = ({ outcome }: CaseResult): boolean =>
    outcome === 'refused' || (outcome === 'skipped' && ids.length > 0);
  if (results.some(isMissed)) context.exitCode ||= EXIT.failed;
  if (results.some(({ outcome }) => outcome === 'awaiting_approval'))
    context.exitCode ||= EXIT.awaitingApproval;
}

function checkUsage(
  action: CaseAction,
  ids: string[],
  { note, all, reason, partner, dryRun, yes, account, journal }: ActOptions,
): void {
  if (reason === '' || partner === '') throw usageError('--reason and --partner cannot be empty.');
  const isFiltered = Boolean(all || reason || partner);
  if (isFiltered === ids.length > 0)
    throw usageError('Either name the cases, or choose them with --reason, --partner or --all.');
  if ((action === 'allocate') !== (account !== undefined))
    throw usageError('allocate needs --account, and no other action takes it.');
  if (journal !== undefined && (action !== 'resolve' || ids.length !== 1))
    throw usageError('--journal goes only with resolve, on one case.');
  if (account !== undefined && isFiltered)
    throw usageError('Name each case whose credit is for that account.');
  if (dryRun) return;
  if (!note?.trim()) throw usageError('Give the evidence for the decision with --note.');
  if (isFiltered && action !== 'retry' && !yes)
    throw usageError(`${action} cannot be taken back. See the cases with --dry-run, then add --yes.`);
}

async function chosenCases(client: Counterpost, ids: string[], selection: CaseSelection): Promise<Case[]> {
  const cases: Case[] = [];
  for (const id of new Set(ids)) cases.push(await client.cases.get(id));
  if (ids.length > 0) return cases;
  for await (const found of selectedCases(client, selection)) cases.push(found);
  return cases.reverse();
}

function plan(cases: Case[], action: CaseAction, limit = Infinity): CaseResult[] {
  let taken = 0;
  return cases.flatMap(({ id, transferId, amount, status, actions }): CaseResult[] => {
    if (actions.includes(action))
      return taken++ < limit ? [{ id, transferId, amount, outcome: 'planned' }] : [];
    const detail =
      status === 'closed' ? 'It is closed.' : `What fits now: ${actions.join(', ') || 'nothing'}.`;
    return [{ id, transferId, amount, outcome: 'skipped', detail }];
  });
}

async function carryOut(
  context: Context,
  client: Counterpost,
  planned: CaseResult[],
  action: CaseAction,
  { note = '', rate, dryRun, account, journal }: ActOptions,
): Promise<void> {
  const request = { action, accountId: account, journalId: journal };
  let nextAt = 0;
  for (const [index, result] of planned.entries()) {
    await sleep(Math.max(0, nextAt - Date.now()));
    // A dry run of a retry asks no partner anything.
    nextAt = dryRun && action === 'retry' ? 0 : Date.now() + 1000 / rate;
    context.progress(`${dryRun ? 'Trying' : 'Taking'} ${action} on case ${index + 1} of ${planned.length}`);
    try {
      if (dryRun) {
        result.effect = await client.cases.dryRun(result.id, {
          ...request,
          note: note.trim() || DRY_RUN_NOTE,
        });
      } else {
        await client.cases.act(result.id, { ...request, note });
        result.outcome = 'done';
      }
    } catch (error) {
      const failure = failureOf(error);
      if (!failure) throw error;
      result.detail = failure.message;
      if (failure.exitCode === EXIT.awaitingApproval) {
        result.outcome = 'awaiting_approval';
        continue;
      }
      result.outcome = failure.exitCode === EXIT.unreachable ? 'unknown' : 'refused';
      if (isRefusalOfOne(error)) continue;
      context.note(
        `error: ${failure.message}`,
        'Stopped. Running it again is safe: a closed case is passed over.',
      );
      context.exitCode = failure.exitCode;
      return;
    }
  }
}

function resultTable(results: CaseResult[]): string[] {
  return table(
    ['CASE', 'TRANSFER', 'AMOUNT', 'OUTCOME', 'DETAIL'],
    results.map(({ id, transferId, amount, outcome, detail = '' }) => [
      id,
      transferId ?? '',
      amount ? describeMoney(amount) : '',
      outcome,
      detail,
    ]),
    ['AMOUNT'],
  );
}
