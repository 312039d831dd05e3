// A case's action or a return. Its journals are a pure function of the transfer's terms and of how far its steps have
// come, so it commits only while they stand where they stood.
import { getAccount } from '../../accounts/accounts';
import { newMovementId } from '../../accounts/bank-movements';
import { stale } from '../../controls/stale';
import { describeMoney, formatMoney, type MoneyJson, parseMoney } from '../../money/amount';
import { amountToAllocate } from '../../reconciliation/allocate';
import { actOnAnyCase, type AnyCaseAction } from '../../reconciliation/case-actions';
import { isSameWhenStored } from '../../store/store';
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
  readonly act: AnyCaseAction;
  readonly transfer?: PinnedTransfer;
  /** Of `allocate`. */
  readonly deposit?: { readonly id: string; readonly amount: MoneyJson; readonly holder: string };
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
  act: AnyCaseAction,
): Promise<CaseActionEffect> {
  const sagaId = (await service.sagas.cases.get(caseId))?.sagaId;
  const transfer = sagaId ? pinned(await service.sagas.get(sagaId)) : undefined;
  const depositId = newMovementId('deposit');
  const forecast = forecastOf(
    await dryRun(service, (dry) =>
      actOnAnyCase(dry, caseId, act, {}, { standing: transfer?.standing, depositId }),
    ),
  );
  const amount = act.accountId && (await amountToAllocate(service, caseId));
  const deposit =
    act.accountId && amount
      ? {
          id: depositId,
          amount: formatMoney(amount),
          holder: (await getAccount(service, undefined, act.accountId)).holder.name,
        }
      : undefined;
  return { kind: 'case_action', caseId, act, transfer, deposit, forecast };
}

export const caseActionKind: EffectKind<CaseActionEffect> = {
  needsApproval: ({ deposit }) => (deposit ? { kind: 'deposits', amount: parseMoney(deposit.amount) } : true),
  describe: ({ caseId, act: { action, note, accountId }, transfer, deposit, forecast }) => ({
    ...describe(forecast, transfer, [caseId, ...(accountId && deposit ? [accountId, deposit.id] : [])], {
      Action: action.replaceAll('_', ' '),
      Holder: deposit?.holder,
      Note: note,
    }),
    ...(deposit && { amount: deposit.amount }),
  }),
  identity: ({ caseId, act }) => [caseId, act.action, act.accountId],
  async check(service, effect) {
    const { caseId, act, deposit, forecast } = effect;
    assertAsForecast(
      await dryRun(service, (dry) => actOnAnyCase(dry, caseId, act, {}, pinsOf(effect))),
      forecast,
    );
    if (
      act.accountId &&
      (await getAccount(service, undefined, act.accountId)).holder.name !== deposit?.holder
    )
      throw stale("The account's holder has changed.");
  },
  async commit(service, effect, { work }) {
    await actOnAnyCase(service, effect.caseId, effect.act, work, pinsOf(effect));
    return effect.caseId;
  },
};

function pinsOf({ transfer, deposit, forecast }: CaseActionEffect): Parameters<typeof actOnAnyCase>[4] {
  return { standing: transfer?.standing, depositId: deposit?.id, isDeposited: forecast.journals.length > 0 };
}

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
