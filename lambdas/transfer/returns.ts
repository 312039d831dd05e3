import { assertNamesNobody } from '../accounts/journal-notes';
import { chart } from '../ledger/chart';
import { describeMoney, type Money, parseMoney } from '../money/amount';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { posting, type TransferDeps } from './deps';
import { type DryRun, dryRun } from './dry-run';
import { holdingRefill } from './holds';
import { journalId, movementJournal } from './journals';
import type { Service } from './service';
import type { Transfer } from './terms';
import type { Journal } from '../ledger/journal';

export interface ReturnRequest {
  /** What came back, in the currency that was paid. */
  readonly amount: Money;
  /** It goes into a journal, so it must name no person. */
  readonly reason: string;
  readonly actor: string;
}

/** Takes back a completed payout and unwinds the rest. The sender is made whole even if it came back short. */
export async function returnTransfer(
  service: Service,
  transfer: Transfer,
  request: ReturnRequest,
  work?: UnitOfWork,
): Promise<Transfer> {
  const paid = parseMoney(transfer.terms.receive);
  if (request.amount.currency !== paid.currency) {
    const detail = `The payout was in ${paid.currency}. Give what came back in that currency.`;
    throw new Refusal('impossible', 'currency_mismatch', detail, 'amount.currency');
  }
  if (request.amount.amountMinor > paid.amountMinor) {
    const detail = `Only ${describeMoney(transfer.terms.receive)} was paid. Return that, and post a journal for the rest.`;
    throw new Refusal('impossible', 'return_too_large', detail, 'amount.amount');
  }
  const returning = posting(service, transfer, () => returnJournals(service, transfer, request));
  const { writes, amend } = holdingRefill(service, transfer.terms, returning);
  return service.control.return(transfer, writes, work, amend);
}

export function dryRunReturn(real: Service, transfer: Transfer, request: ReturnRequest): Promise<DryRun> {
  return dryRun(real, async (service) => {
    // Checked here, since every return by a person has a dry run first. One from a statement has only a code as its reason.
    assertNamesNobody(request.reason, [transfer.terms.sender, transfer.terms.beneficiary], 'reason');
    await returnTransfer(service, transfer, request);
    const risk = 'The rail is not asked. If the money did not come back, it has gone out twice.';
    return { transferId: transfer.record.id, effect: 'Reverses the payout.', risk };
  });
}

async function returnJournals(
  { ledger }: TransferDeps,
  transfer: Transfer,
  { amount, reason, actor }: ReturnRequest,
): Promise<Journal[]> {
  const mirror = await ledger.reversal(journalId(transfer, 'payout'), actor, `Returned: ${reason}`);
  return [mirror, ...shortfallJournals(transfer, amount, actor)];
}

/** The loss on a payout of which only `amount` came back, if there is one. */
export function shortfallJournals(transfer: Transfer, amount: Money, actor: string): Journal[] {
  const shortMinor = parseMoney(transfer.terms.receive).amountMinor - amount.amountMinor;
  if (shortMinor === 0n) return [];
  const shortfall = movementJournal(transfer, {
    step: 'return_shortfall',
    kind: 'return_shortfall',
    description: 'The return came back short',
    from: transfer.terms.floatAccount,
    to: chart.returnShortfall(amount.currency),
    amount: { ...amount, amountMinor: shortMinor },
    actor,
  });
  return [shortfall];
}
