import type { StatusAnswer } from '../partners/ports';
import { logger } from '../telemetry/telemetry';
import type { TransferDeps } from './deps';
import { paymentRequest, type Transfer } from './terms';

/** Where the rail says that the payout stands, or `undefined` if it does not answer. It changes nothing. */
export function askRail({ adapters }: TransferDeps, transfer: Transfer): Promise<StatusAnswer | undefined> {
  const rail = adapters.get('rail', transfer.terms.rail);
  return rail.status(paymentRequest(transfer, 'payout')).catch((error: unknown) => {
    logger.warn('The rail did not answer', { sagaId: transfer.record.id, error });
    return undefined;
  });
}
