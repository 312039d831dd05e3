import { Adapters } from '../partners/adapters';
import {
  type Check,
  checked,
  failed,
  messageOf,
  passed,
  type ServedCorridor,
  skipped,
} from '../partners/checks';
import { secretReader } from '../partners/secrets';
import { type Corridor, corridorId } from '../pricing/definition';
import { receiveLimits } from '../pricing/price';
import type { Store } from '../store/store';
import { tableNameOf, type TransferSetup } from '../transfer/program';

/** By partner, the names that its props give its secrets. */
export type SecretNames = Readonly<Record<string, readonly string[]>>;

/** Reads a partner's secrets, then runs its adapter's own checks. */
export async function partnerChecks(
  setup: TransferSetup,
  store: Store,
  name: string,
  secrets: SecretNames,
): Promise<Check[]> {
  const { config, adapters: modules = {}, resources } = setup;
  const [port, timing] = [modules[name]?.port, config.partners[name]?.timing];
  if (!port || !timing) throw new Error(`No partner is named ${name}.`);
  // Built afresh for each run, so that no cache hides a secret that was just corrected.
  const adapters = new Adapters(store, store.table(tableNameOf(setup, 'partners')), modules, resources);
  const context = adapters.contextOf(name);
  const values: string[] = [];
  const checks = await Promise.all(
    (secrets[name] ?? []).map((secret) =>
      checked(
        `secret.${secret}`,
        `Store ${context.resources[secret]} as plain text, in the stack's account and region.`,
        async () => {
          values.push((await secretReader(context, secret)()).trim());
          return passed('The stack can read it.');
        },
      ),
    ),
  );
  try {
    const corridors = config.corridors.filter((corridor) => corridor[port] === name).map(served);
    const reportsBalance = Object.values(config.outsideBalances ?? {}).some(({ partners }) =>
      partners.includes(name),
    );
    const own = await adapters.get(port, name).checks?.({ corridors, timing, reportsBalance });
    checks.push(...(own ?? [{ name: 'adapter', ...skipped('The adapter has no `checks` method.') }]));
  } catch (error) {
    checks.push({
      name: 'adapter',
      ...failed(
        messageOf(error),
        "Check the partner's props and secrets, and that it admits the stack's address.",
      ),
    });
  }
  // An adapter's error may quote a URL or a header.
  const hidden = (text: string): string =>
    values.filter(Boolean).reduce((rest, value) => rest.replaceAll(value, '[secret]'), text);
  return checks.map((check) => ({
    name: `${name}.${check.name}`,
    result: check.result,
    detail: hidden(check.detail),
  }));
}

function served(corridor: Corridor): ServedCorridor {
  const { to: currency, wholeUnits = false, beneficiary } = corridor;
  const { min, max } = receiveLimits(corridor);
  return {
    id: corridorId(corridor),
    minReceive: { amountMinor: min, currency },
    maxReceive: { amountMinor: max, currency },
    wholeUnits,
    providers: ('providers' in beneficiary && beneficiary.providers) || [],
  };
}
