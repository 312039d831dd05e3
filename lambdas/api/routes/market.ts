import type { Proposal } from '../../controls/approvals';
import { basisPointsBetween } from '../../controls/rate-guard';
import { formatMoney, parseMoney } from '../../money/amount';
import { formatRate, parseRate } from '../../money/rate';
import { typePaidBy } from '../../pricing/beneficiary-types';
import { type AnyCorridor, corridorId, type PricingConfig } from '../../pricing/definition';
import { readMarket, setPaused } from '../../pricing/market';
import { receiveLimits } from '../../pricing/price';
import { type ForcedMove, setRates } from '../../pricing/rates';
import { list } from '../list';
import { route, type Route, type Shown } from '../route';
import * as schemas from '../schemas/market';
import { requireApproval } from '../two-people';

export const marketRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/rates',
    operationId: 'getRates',
    summary: 'Get the mid rates',
    access: 'operator:read|rates',
    response: schemas.Rates,
    handle: async ({ service }) => ({ rates: (await readMarket(service)).rates }),
  }),
  route({
    method: 'put',
    path: '/v1/rates',
    operationId: 'setRates',
    summary: 'Set some mid rates, leaving the others',
    access: 'operator:rates|ledger',
    body: schemas.NewRates,
    response: schemas.Rates,
    async handle(call, work) {
      const { service, body, actor } = call;
      const rates = body.rates.map(({ from, to, rate, at }) => ({
        from,
        to,
        rate,
        at: at ? Date.parse(at) : undefined,
      }));
      await setRates(service, rates, actor, {
        work,
        force: body.force,
        beforeForcing: (moves) => requireApproval(call, () => proposalOf(moves)),
      });
      return { rates: (await readMarket(service)).rates };
    },
  }),
  list({
    path: '/v1/corridors',
    operationId: 'listCorridors',
    summary: 'List the corridors, with their fees, limits and required fields',
    access: 'both:read',
    item: schemas.Corridor,
    position: /^\d{1,4}$/,
    async page({ service }, { after = '0', limit }) {
      const [{ corridors }, { isPaused }] = [service.config, await readMarket(service)];
      const end = Number(after) + limit;
      return {
        items: corridors
          .slice(Number(after), end)
          .map((corridor) => shown(service.config, corridor, isPaused(corridor))),
        next: end < corridors.length ? `${end}` : undefined,
      };
    },
  }),
  route({
    method: 'patch',
    path: '/v1/corridors/{id}',
    operationId: 'updateCorridor',
    summary: 'Pause or reopen a corridor',
    access: 'operator:ledger',
    body: schemas.CorridorChange,
    response: schemas.Corridor,
    handle: async ({ service, params, body: { paused }, actor }, work) =>
      shown(service.config, await setPaused(service, params.id, paused, actor, work), paused),
  }),
];

function shown(
  config: PricingConfig,
  corridor: AnyCorridor,
  paused: boolean,
): Shown<typeof schemas.Corridor> {
  const { from, to, beneficiary } = corridor;
  const { min, max } = receiveLimits(corridor);
  return {
    id: corridorId(corridor),
    from,
    to,
    paused,
    feeBasisPoints: corridor.feeBasisPoints,
    fixedFee: formatMoney(parseMoney({ amount: corridor.fixedFee, currency: from })),
    spreadBasisPoints: corridor.spreadBasisPoints,
    minReceive: formatMoney({ amountMinor: min, currency: to }),
    maxReceive: formatMoney({ amountMinor: max, currency: to }),
    wholeUnits: corridor.wholeUnits ?? false,
    beneficiary,
    beneficiaryType: typePaidBy(beneficiary, config.beneficiaryTypes),
    requires: corridor.requires ?? [],
  };
}

function proposalOf(moves: readonly ForcedMove[]): Proposal {
  const described = moves.map(({ pair, rate, current }) => {
    const from = current
      ? `from ${current}, by ${basisPointsBetween(parseRate(current), rate)} bp`
      : 'as its first rate';
    return `${pair} to ${formatRate(rate)} ${from}`;
  });
  return {
    summary: `Set ${described.join('; ')}. Unused quotes at the old rate become void.`,
    risk: 'Transfers are priced and settled at this rate from then on. Check it against the market.',
  };
}
