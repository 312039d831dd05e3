import { type BankMovement, MOVEMENT_REFUSALS, prepareMovement } from '../accounts/bank-movements';
import { importedWrite, type LatestDeposits, latestWrite } from '../accounts/equal-deposits';
import { fundingReferenceOf } from '../accounts/funding-reference';
import { type Case, type CaseAct, caseClosed } from '../cases/cases';
import { type MoneyJson, parseMoney } from '../money/amount';
import { commitRequest } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { refusedAs } from '../store/write';
import type { Service } from '../transfer/service';
import { explainedWrite } from './breaks';
import { lineMatchWrite, matchWrite } from './matches';

/** A credit on a statement, and the account that is to have it. */
export interface CreditDeposit {
  /** @default a new one */
  readonly id?: string;
  readonly caseId: string;
  readonly openCase?: Case;
  readonly amount: MoneyJson;
  readonly bookedOn?: string;
  readonly floatAccount: string;
  readonly accountId: string;
  /** It is booked under the first. A person who later books it under any of them is refused. */
  readonly references: readonly [string, ...string[]];
  /** As read before the search for a deposit that a person had booked. */
  readonly latest: LatestDeposits;
  readonly act: CaseAct;
}

const SETTLED = 'settled';

/** The one way in which a statement's credit reaches a customer: with its match, in one transaction, once. */
export async function depositCredit(
  service: Service,
  credit: CreditDeposit,
  work?: UnitOfWork,
): Promise<BankMovement> {
  const { caseId, openCase, amount, floatAccount, accountId, references, latest, act } = credit;
  const { movement, writes } = await prepareMovement(service, {
    id: credit.id,
    kind: 'deposit',
    accountId,
    amount: parseMoney(amount),
    reference: references[0],
    actor: act.actor,
    floatAccount,
    isFromStatement: true,
  });
  await commitRequest(service.store, {
    resultId: caseId,
    work,
    writes: () => [
      refusedAs(SETTLED, lineMatchWrite(service, caseId, { kind: 'deposit', journalId: movement.id })),
      ...(openCase ? [refusedAs(SETTLED, explainedWrite(service, openCase, act))] : []),
      matchWrite(service, movement.id, { caseId, bookedOn: credit.bookedOn, ...amount }),
      ...writes(),
      latestWrite(service, movement, 'fromStatement', latest),
      importedWrite(service, movement, [...references, fundingReferenceOf(accountId)]),
    ],
    refusals: { ...MOVEMENT_REFUSALS, [SETTLED]: caseClosed },
  });
  return movement;
}
