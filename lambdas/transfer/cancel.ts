import { customerOf } from '../ledger/chart';
import type { EntryJson } from '../ledger/stored-journal';
import { statusOf } from '../saga/record';
import { isPastPivot } from '../saga/rules';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { type DryRun, dryRun } from './dry-run';
import type { Service } from './service';
import type { Transfer } from './terms';

export interface CancelRequest {
  readonly actor: string;
  readonly note?: string;
}

/** A cancel that could change nothing is refused, unless the transfer is already on its way back. */
export async function cancelTransfer(
  service: Service,
  transfer: Transfer,
  by: CancelRequest,
  work?: UnitOfWork,
): Promise<Transfer> {
  const { record } = transfer;
  if (!record.ending && isPastPivot(service.sagas.definition, record)) {
    const detail = 'The beneficiary has been paid, so it cannot be cancelled.';
    throw new Refusal('conflict', 'already_paid', detail);
  }
  if (record.direction === 'unwinding' && statusOf(record) === 'compensation_failed') {
    const detail =
      'It has already turned back and is stuck, so a cancel changes nothing. An operator must act on its case.';
    throw new Refusal('conflict', 'needs_operator', detail);
  }
  return service.control.cancel(transfer, work, by);
}

export async function dryRunCancel(
  real: Service,
  transfer: Transfer,
  by: CancelRequest,
  viewer?: string,
): Promise<DryRun> {
  const result = await dryRun(real, async (service) => {
    await cancelTransfer(service, transfer, by);
    return { transferId: transfer.record.id };
  });
  return viewer === undefined ? result : shownToClient(result);
}

/** A client sees only what happens to the sender's account, as on its statement. */
function shownToClient({ journals, net, transfer, ...rest }: DryRun): DryRun {
  const own = (entries: readonly EntryJson[]): EntryJson[] =>
    entries.filter(({ account }) => customerOf(account));
  return {
    ...rest,
    journals: journals
      .map((journal) => ({ ...journal, entries: own(journal.entries) }))
      .filter(({ entries }) => entries.length > 0),
    net: own(net),
    transfer: transfer && { ...transfer, cancellation: undefined },
  };
}
