import { balances } from './balances';
import { batches } from './batches';
import { approvals, erasure } from './controls';
import { doctor } from './doctor';
import { migrations } from './migrations';
import { months } from './months';
import { otherRoutes } from './routes';
import { seals } from './seals';
import { bankFiles, chainAndWallet, latePayments, lostExecutions, sandboxScenarios } from './transfers';
import { breaker, floats } from './treasury';
import { webhooks } from './webhooks';
import type { World } from './world';

export async function tour(world: World) {
  await doctor(world);
  await months();
  await floats();
  const parts = [
    sandboxScenarios,
    lostExecutions,
    latePayments,
    chainAndWallet,
    bankFiles,
    webhooks,
    batches,
  ];
  await Promise.all(parts.map((part) => part(world)));
  await breaker(world);
  await approvals();
  await erasure(world);
  await otherRoutes();
  await balances(world);
  await migrations(world);
  await seals(world);
}
