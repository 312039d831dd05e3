import type { Account } from '../../accounts/accounts';
import { stale } from '../../controls/stale';
import { erasableAccount, requestErasure } from '../../erasure/request';
import type { Service } from '../../transfer/service';
import { detailsOf, type EffectKind } from './kind';

export interface ErasureEffect {
  readonly kind: 'erasure';
  readonly accountId: string;
  readonly closedAt: Account['closedAt'];
  readonly holder: string;
  readonly note?: string;
}

export const erasureKind: EffectKind<ErasureEffect> = {
  needsApproval: () => true,
  describe: ({ accountId, closedAt, holder, note }) => ({
    summary: `Erase the holder of ${accountId}, closed at ${closedAt}, and the people and references in its transfers.`,
    risk: 'It cannot be undone. Check that no authority has asked for these records to be kept.',
    objects: [accountId],
    details: detailsOf({ Holder: holder, Note: note }),
  }),
  identity: ({ accountId }) => accountId,
  check: assertUnchanged,
  async commit(service, effect, { work }) {
    await assertUnchanged(service, effect);
    return (await requestErasure(service, effect.accountId, work)).id;
  },
};

async function assertUnchanged(service: Service, { accountId, closedAt }: ErasureEffect): Promise<void> {
  const account = await erasableAccount(service, accountId);
  if (account.erasure) throw stale('The account has been erased.');
  if (account.closedAt !== closedAt) throw stale('The account has been reopened and closed again.');
}
