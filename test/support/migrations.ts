import { migrateStep } from '../../lambdas/migrations/migrate';
import type { MigratedTables } from '../../lambdas/migrations/rewrite';

/** Runs every migration to its end, as on a stack that has just been created. It leaves the clock alone. */
export async function migrate({ store, state, journals }: MigratedTables) {
  const clock = { now: () => store.clock.now(), sleep: async () => {} };
  const withoutPauses = Object.assign(Object.create(store), { clock });
  const deps = { store: withoutPauses, state, journals, deployment: async () => 'created' as const };
  for (let step = await migrateStep(deps); step.kind === 'more';) step = await migrateStep(deps, step.scan);
}
