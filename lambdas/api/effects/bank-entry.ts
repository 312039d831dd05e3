import { getAccount } from '../../accounts/accounts';
import { assertNamesNobody } from '../../accounts/journal-notes';
import { bookEntry, type BookRequest, type Plan, planBooking } from '../../bank/actions';
import { caseIdOfEntry, getEntry, textOf } from '../../bank/entries';
import { moneyOn, sizeOf } from '../../bank/sides';
import type { CaseAct } from '../../cases/cases';
import { stale } from '../../controls/stale';
import { type MoneyJson, parseMoney } from '../../money/amount';
import { isSameWhenStored } from '../../store/store';
import { dayOf } from '../../time/dates';
import { type DryRun, dryRun } from '../../transfer/dry-run';
import type { Service } from '../../transfer/service';
import { detailsOf, type EffectKind } from './kind';

/** Books one of the bank's entries. An entry never changes, so it holds for as long as it would post the same. */
export interface BankEntryEffect {
  readonly kind: 'bank_entry';
  readonly entryId: string;
  readonly request: BookRequest;
  readonly plan: Plan;
  readonly act: CaseAct;
  readonly amount: MoneyJson;
  readonly direction: 'debit' | 'credit';
  readonly holder?: string;
  readonly facts: Readonly<Record<string, string | undefined>>;
  readonly forecast: Pick<DryRun, 'summary' | 'risk' | 'journals'>;
  readonly objects: readonly string[];
}

export async function planEntryBooking(
  service: Service,
  entryId: string,
  given: BookRequest,
  act: CaseAct,
): Promise<BankEntryEffect> {
  const { accountId, ledgerAccount, transfer, settlement } = given;
  const request = { accountId, ledgerAccount, transfer, settlement };
  const plan = await planBooking(service, { id: entryId, act }, request);
  const entry = await getEntry(service.state, entryId);
  const { line, origin, float } = entry;
  if (ledgerAccount) assertNamesNobody(act.note, [{ name: line.payer, iban: line.payerAccount }], 'note');
  const {
    summary,
    risk,
    journals,
    transfer: after,
  } = await dryRun(service, (dry) => bookEntry(dry, { id: entryId, act }, plan));
  return {
    ...{
      kind: 'bank_entry',
      entryId,
      request,
      plan,
      act,
      direction: line.direction,
      forecast: { summary, risk, journals },
    },
    amount: moneyOn(float, sizeOf(entry.amountMinor)),
    holder: accountId && (await getAccount(service, undefined, accountId)).holder.name,
    facts: {
      Entry: `A ${line.direction} on ${entry.bankAccount}, booked on ${dayOf(entry.at)}`,
      Source:
        origin.channel === 'upload'
          ? `A file that ${origin.actor} uploaded`
          : origin.channel === 'inbox'
            ? "The bank's own channel"
            : undefined,
      Payer: line.payer,
      Text: textOf(line),
    },
    objects: [
      entryId,
      caseIdOfEntry(entry),
      accountId ?? [],
      after ? [after.id, after.accountId] : [],
      journals.map(({ id }) => id),
    ].flat(),
  };
}

export const bankEntryKind: EffectKind<BankEntryEffect> = {
  needsApproval({ plan, amount, direction }) {
    // Nothing else would ever show a loss that is counted as due from the settlement partner.
    if (!('booking' in plan)) return plan.settlement === true && direction === 'debit';
    return (
      plan.booking.type !== 'movement' || {
        kind: direction === 'credit' ? 'deposits' : 'withdrawals',
        amount: parseMoney(amount),
      }
    );
  },

  describe: ({ forecast, amount, objects, holder, facts, act }) => ({
    ...{ ...forecast, amount, objects },
    details: detailsOf({ Holder: holder, ...facts, Note: act.note }),
  }),

  identity: ({ entryId, request }) => [entryId, request],

  async check(service, shown) {
    const now = await planEntryBooking(service, shown.entryId, shown.request, shown.act);
    const outcomeOf = ({ plan, holder, forecast }: BankEntryEffect): unknown => [
      plan,
      holder,
      forecast.journals.map(({ id, entries }) => [id, entries]),
    ];
    if (!isSameWhenStored(outcomeOf(now), outcomeOf(shown)))
      throw stale(`It would now do something else, or the holder has changed. ${now.forecast.summary}`);
  },

  async commit(service, { entryId, plan, act }, { work }) {
    await bookEntry(service, { id: entryId, act, work }, plan);
    return entryId;
  },
};
