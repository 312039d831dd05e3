// A case's action or a return. Its journals are a pure function of the transfer's terms and of how far its steps have
// come, so it commits only while they stand where they stood.
import { stale } from '../../controls/stale';
import { describeMoney, formatMoney, type MoneyJson, parseMoney } from '../../money/amount';
import { isSameWhenStored } from '../../store/store';
import { actOnCase, type CaseActionRequest } from '../../transfer/cases';
import { type DryRun, dryRun } from '../../transfer/dry-run';
import type { CaseAction } from '../../transfer/names';
import { dryRunReturn, type ReturnRequest, returnTransfer } from '../../transfer/returns';
import type { Service } from '../../transfer/service';
import { standingOf } from '../../transfer/standing';
import type { Transfer } from '../../transfer/terms';
import { type Description, detailsOf, type EffectKind } from './kind';

/** The dry run, with only the status in which the transfer would come to rest. */
interface Forecast extends Pick<DryRun, 'summary' | 'risk' | 'assumptions' | 'journals'> {
  readonly status: string | null;
}

interface PinnedTransfer {
  readonly id: string;
  readonly accountId: string;
  readonly send: MoneyJson;
  readonly receive: MoneyJson;
  readonly standing: string;
}

export interface ReturnEffect {
  readonly kind: 'return';
  readonly returned: Omit<ReturnRequest, 'amount'> & { readonly amount: MoneyJson };
  readonly transfer: PinnedTransfer;
  readonly forecast: Forecast;
}

export interface CaseActionEffect {
  readonly kind: 'case_action';
  readonly caseId: string;
  readonly act: CaseActionRequest;
  readonly transfer?: PinnedTransfer;
  readonly forecast: Forecast;
}

/** These book nothing on a person's word. */
export const ONE_PERSON_ACTIONS: readonly CaseAction[] = ['retry', 'resolve', 'approve', 'decline'];

export async function planReturn(
  service: Service,
  transfer: Transfer,
  request: ReturnRequest,
): Promise<ReturnEffect> {
  return {
    kind: 'return',
    returned: { ...request, amount: formatMoney(request.amount) },
    transfer: pinned(transfer),
    forecast: forecastOf(await dryRunReturn(service, transfer, request)),
  };
}

export const returnKind: EffectKind<ReturnEffect> = {
  needsApproval: () => true,
  describe: ({ returned, transfer, forecast }) =>
    describe(forecast, transfer, [], {
      'Came back': describeMoney(returned.amount),
      Reason: returned.reason,
    }),
  identity: ({ transfer }) => transfer.id,
  async check(service, { returned, transfer, forecast }) {
    const request = { ...returned, amount: parseMoney(returned.amount) };
    assertAsForecast(await dryRunReturn(service, await service.sagas.get(transfer.id), request), forecast);
  },
  async commit(service, { returned, transfer: { id } }, { work }) {
    // Only a completed transfer is returned, and its steps stand still until it is.
    await returnTransfer(
      service,
      await service.sagas.get(id),
      { ...returned, amount: parseMoney(returned.amount) },
      work,
    );
    return id;
  },
};

export async function planCaseAction(
  service: Service,
  caseId: string,
  act: CaseActionRequest,
): Promise<CaseActionEffect> {
  const sagaId = (await service.sagas.cases.get(caseId))?.sagaId;
  const transfer = sagaId ? pinned(await service.sagas.get(sagaId)) : undefined;
  const forecast = forecastOf(
    await dryRun(service, (dry) => actOnCase(dry, caseId, act, {}, transfer?.standing)),
  );
  return { kind: 'case_action', caseId, act, transfer, forecast };
}

export const caseActionKind: EffectKind<CaseActionEffect> = {
  needsApproval: () => true,
  describe: ({ caseId, act: { action, note }, transfer, forecast }) =>
    describe(forecast, transfer, [caseId], { Action: action.replaceAll('_', ' '), Note: note }),
  identity: ({ caseId, act }) => [caseId, act.action],
  async check(service, { caseId, act, transfer, forecast }) {
    assertAsForecast(
      await dryRun(service, (dry) => actOnCase(dry, caseId, act, {}, transfer?.standing)),
      forecast,
    );
  },
  async commit(service, { caseId, act, transfer }, { work }) {
    await actOnCase(service, caseId, act, work, transfer?.standing);
    return caseId;
  },
};

function pinned({ record, terms: { accountId, send, receive } }: Transfer): PinnedTransfer {
  return { id: record.id, accountId, send, receive, standing: standingOf(record) };
}

function forecastOf({ summary, risk, assumptions, journals, transfer }: DryRun): Forecast {
  return { summary, risk, assumptions, journals, status: transfer?.status ?? null };
}

/** What follows also rests on what partners say, which no version tells. */
function assertAsForecast(now: DryRun, shown: Forecast): void {
  const outcomeOf = ({ journals, status, risk }: Forecast): unknown => [
    journals.map(({ id, entries }) => [id, entries]),
    status,
    risk,
  ];
  if (!isSameWhenStored(outcomeOf(forecastOf(now)), outcomeOf(shown)))
    throw stale(`It would now do something else. ${now.summary}`);
}

function describe(
  { summary, risk, journals, assumptions }: Forecast,
  transfer: PinnedTransfer | undefined,
  objects: readonly string[],
  facts: Parameters<typeof detailsOf>[0],
): Description {
  return {
    summary,
    risk,
    journals,
    amount: transfer?.send,
    objects: [...objects, ...(transfer ? [transfer.id, transfer.accountId] : [])],
    details: detailsOf({
      Transfer:
        transfer &&
        `${describeMoney(transfer.send)} sent, for a payout of ${describeMoney(transfer.receive)}`,
      ...facts,
      Assumes: assumptions.join(' '),
    }),
  };
}
