import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/mini';
import { describeMoney, formatMoney, type Money } from '../../money/amount';
import { decimalsOf } from '../../money/currency';
import { splitDecimal } from '../../money/decimal';
import { DAY_MS } from '../../time/dates';
import type { ReportsBalance } from '../balance-port';
import {
  type Checkable,
  checked,
  failed,
  type Finding,
  passed,
  type ServedCorridor,
  skipped,
  worstOf,
} from '../checks';
import { connectionsOf } from '../connections';
import type { AdapterContext } from '../ports';
import { connector } from './api';
import { createAdapter as createBalanceAdapter } from './balance';
import { API_TOKEN, type PawapayOptions } from './definition';

const Limit = z.optional(z.string().check(z.regex(/^\d+(\.\d+)?$/)));
// pawaPay's reference gives each limit under two names, and the operations as an object or a list of them.
const Operation = z.object({
  status: z.optional(z.string()),
  decimalsInAmount: z.optional(z.string()),
  minAmount: Limit,
  maxAmount: Limit,
  minTransactionLimit: Limit,
  maxTransactionLimit: Limit,
});
const Operations = z.record(z.string(), z.unknown());
const Currency = z.object({
  currency: z.string(),
  operationTypes: z.union([z.array(Operations), Operations]),
});
const Configuration = z.object({
  signatureConfiguration: z.optional(
    z.object({ signedRequestsOnly: z.optional(z.boolean()), signedCallbacks: z.optional(z.boolean()) }),
  ),
  countries: z.array(
    z.object({ providers: z.array(z.object({ provider: z.string(), currencies: z.array(Currency) })) }),
  ),
});

type Configuration = z.infer<typeof Configuration>;

const OPERATIONS = { payouts: 'PAYOUT', remittances: 'REMITTANCE' } as const;
const NO_CONFIGURATION = "The account's configuration could not be read.";
const STATEMENT_REMEDY =
  "Check that the token may read balances and statements, and that the stack can reach the download's host.";
// The doctor's function has a minute.
const STATEMENT_SECONDS = 40;

export function createAdapter(
  options: PawapayOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Checkable {
  const connect = connector(options, context, connections);
  const wallets = createBalanceAdapter(options, context, connections);
  return {
    async checks({ corridors, reportsBalance }) {
      let found: Configuration | undefined;
      const account = await checked(
        'account',
        `Check baseUrl, that the ${API_TOKEN} is for that host, and that pawaPay admits the stack's address.`,
        async () => {
          const { status, json } = await (await connect())('GET', 'active-conf');
          found = status === 200 ? Configuration.safeParse(json).data : undefined;
          if (!found) throw new Error(`pawaPay answered HTTP ${status}, with no account configuration.`);
          return passed('pawaPay answers, and accepts the token.');
        },
      );
      const using = (find: (configuration: Configuration) => Finding) => (): Promise<Finding> =>
        Promise.resolve(found ? find(found) : skipped(NO_CONFIGURATION));
      const remedy = "Compare the corridor with pawaPay's dashboard.";
      return Promise.all([
        account,
        checked('signatures', remedy, using(signatures)),
        ...corridors.map((corridor) =>
          checked(
            `limits.${corridor.id}`,
            remedy,
            using((configuration) => limits(configuration, corridor, options)),
          ),
        ),
        ...(reportsBalance ? corridors : []).map((corridor) =>
          checked(`statement.${corridor.id}`, STATEMENT_REMEDY, async () =>
            found ? statement(wallets, corridor, context) : skipped(NO_CONFIGURATION),
          ),
        ),
      ]);
    },
  };
}

/** Reads the last day's statement as the reconciliation would, and books nothing. */
async function statement(
  wallets: Required<ReportsBalance>,
  { maxReceive: { currency }, providers }: ServedCorridor,
  { clock }: AdapterContext,
): Promise<Finding> {
  const at = clock.now();
  const reading = await Promise.race([
    wallets.balance({ currency, at, since: at - DAY_MS, ...(providers.length > 0 && { providers }) }),
    setTimeout(STATEMENT_SECONDS * 1000, undefined, { ref: false }),
  ]);
  if (!reading) return skipped(`pawaPay took over ${STATEMENT_SECONDS} seconds to make a statement.`);
  if (reading.accounts.length === 0)
    return failed(`pawaPay lists no wallet in ${currency} for these providers.`, 'Ask it to open one.');
  const balances = reading.accounts.map(
    ({ name, balance }) => `${describeMoney(formatMoney(balance))} in ${name}`,
  );
  return passed(`The statement can be read, and gives ${balances.join(', ')}.`);
}

function signatures({ signatureConfiguration: signing }: Configuration): Finding {
  if (signing?.signedRequestsOnly)
    return failed(
      'pawaPay takes only signed requests, and the stack does not sign its own.',
      "Turn signed requests off in pawaPay's dashboard.",
    );
  if (signing?.signedCallbacks === undefined) return skipped('pawaPay does not say if it signs callbacks.');
  return signing.signedCallbacks
    ? passed('pawaPay signs its callbacks.')
    : failed(
        'pawaPay does not sign its callbacks, so the stack refuses them and each payout waits for a poll.',
        "Turn signed callbacks on in pawaPay's dashboard.",
      );
}

function limits({ countries }: Configuration, corridor: ServedCorridor, options: PawapayOptions): Finding {
  const { currency } = corridor.maxReceive;
  const providers =
    corridor.providers.length > 0 ? corridor.providers : [options.providers[currency] ?? []].flat();
  if (providers.length === 0)
    return skipped('Each transfer names its own provider, so there is none to compare.');
  const type = OPERATIONS[options.product];
  const findings = providers.map((name) => {
    const offered = countries
      .flatMap((country) => country.providers)
      .filter(({ provider }) => provider === name)
      .flatMap(({ currencies }) => currencies.filter((each) => each.currency === currency))
      .flatMap(({ operationTypes }) => [operationTypes].flat())
      .map((operations) => operations[type] ?? (operations.operationType === type ? operations : undefined))
      .find(Boolean);
    return offered
      ? fit(name, Operation.parse(offered), corridor)
      : failed(
          `The account has no ${options.product} to ${name} in ${currency}.`,
          'Ask pawaPay to add them, or change the corridor.',
        );
  });
  return worstOf(findings);
}

function fit(provider: string, offer: z.infer<typeof Operation>, corridor: ServedCorridor): Finding {
  const { minReceive, maxReceive, wholeUnits } = corridor;
  const { minAmount: min = offer.minTransactionLimit, maxAmount: max = offer.maxTransactionLimit } = offer;
  const shown = (money: Money): string => describeMoney(formatMoney(money));
  const problems: [problem: string, remedy: string][] = [];
  if (min && excess(minReceive, min) < 0n)
    problems.push([
      `pays no less than ${min}, and the corridor takes ${shown(minReceive)}`,
      'Raise minReceive.',
    ]);
  if (max && excess(maxReceive, max) > 0n)
    problems.push([
      `pays no more than ${max}, and the corridor takes ${shown(maxReceive)}`,
      'Lower maxReceive.',
    ]);
  if (offer.decimalsInAmount === 'NONE' && !wholeUnits && decimalsOf(maxReceive.currency) > 0)
    problems.push(['pays no fractions', 'Set wholeUnits.']);
  if (offer.status === 'CLOSED') problems.push(['is closed for now', 'Pause the corridor until it opens.']);
  if (problems.length > 0) {
    const problem = problems.map(([each]) => `${provider} ${each}.`).join(' ');
    return failed(problem, problems.map(([, remedy]) => remedy).join(' '));
  }
  return min && max
    ? passed(`${provider} pays ${min} to ${max}, which covers the corridor.`)
    : skipped(`pawaPay gives no limits for ${provider}.`);
}

/** Has the sign of `money` less `limit`, which may have more decimals than its currency. */
function excess({ amountMinor, currency }: Money, limit: string): bigint {
  const { whole, fraction } = splitDecimal(limit);
  return (
    amountMinor * 10n ** BigInt(fraction.length) -
    BigInt(whole + fraction) * 10n ** BigInt(decimalsOf(currency))
  );
}
