import type { AdapterFactory, Settlement } from '../../../lambdas/partners/ports';
import type { PartnerRequest } from '../../../lambdas/partners/request';
import { derivedId, sha256 } from '../../../lambdas/store/ids';

export interface InstantPartnerOptions {
  readonly port: 'settlement' | 'rail';
}

const GAS = { amountMinor: 78_000_000_000_000n, currency: 'ETH' };

/** A chain or a rail that pays at once and keeps no books. */
export const createAdapter: AdapterFactory<Pick<Settlement, 'send' | 'status'>, InstantPartnerOptions> = ({
  port,
}) => {
  function answer({ key }: PartnerRequest): ReturnType<Settlement['send']> {
    const ref = port === 'rail' ? derivedId('rail', key) : `0x${sha256(key)}`;
    return Promise.resolve({
      kind: 'done',
      ref,
      networkFees: port === 'rail' ? [] : [{ hash: ref, fee: GAS }],
    });
  }
  return { send: answer, status: answer };
};
