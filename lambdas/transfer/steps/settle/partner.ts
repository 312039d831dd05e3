import type { Settlement, SettlementRequest } from '../../../partners/ports';
import type { TransferDeps } from '../../deps';
import { settledAmount } from '../../journals';
import { partnerRequest, type Transfer } from '../../terms';

export function settlementOf({ adapters }: TransferDeps, { terms }: Transfer): Settlement {
  return adapters.get('settlement', terms.settlement ?? '');
}

export function settlementRequest(transfer: Transfer): SettlementRequest {
  return { ...partnerRequest(transfer, 'settle'), amount: settledAmount(transfer.terms) };
}
