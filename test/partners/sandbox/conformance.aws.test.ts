import { Adapters } from '../../../lambdas/partners/adapters';
import { parseMoney } from '../../../lambdas/money/amount';
import type { PartnerRequest } from '../../../lambdas/partners/request';
import { SandboxControls } from '../../../lambdas/partners/sandbox/controls';
import { SANDBOX_PARTNERS } from '../../../lambdas/partners/sandbox/names';
import { createAdapter as createRail } from '../../../lambdas/partners/sandbox/rail';
import { createAdapter as createScreening } from '../../../lambdas/partners/sandbox/screening';
import { createAdapter as createSettlement } from '../../../lambdas/partners/sandbox/settlement';
import {
  railChecks,
  type RailHarness,
  samplePayment,
  sampleSettlement,
  screeningChecks,
  type ScreeningHarness,
  settlementChecks,
  type SettlementHarness,
} from '../../../lib/testing/conformance';
import { TestClock } from '../../support/clock';
import { openTables } from '../../support/tables';

const clock = new TestClock();
let adapters: Adapters;
let controls: SandboxControls;

beforeAll(async () => {
  const { store, partners } = await openTables({ clock });
  adapters = new Adapters(store, partners, {});
  controls = new SandboxControls(adapters, clock);
});

const contextOf = (name: string) => ({ name, clock, records: adapters.records(name), resources: {} });
const countsOf = ({ transferId }: PartnerRequest) => controls.counts(transferId);

describe('the rail', () => {
  const plays = { accepted: 'payout_pending', reply_lost: 'payout_timeout_paid', refused: 'payout_rejected' };
  const harness: RailHarness = {
    adapter: () => createRail(undefined, contextOf(SANDBOX_PARTNERS.rail)),
    arrange: (scenario) => samplePayment({ simulate: plays[scenario] }),
    advance: () => clock.advance(10 * 60_000),
    timesPaid: async (request) => (await countsOf(request)).payoutsPaid,
    grantsRecalls: true,
  };
  for (const check of railChecks) test(check.name, () => check.run(harness));
});

describe('the settlement partner', () => {
  const repliesToLose = new Set<string>();
  const harness: SettlementHarness = {
    adapter() {
      const context = contextOf(SANDBOX_PARTNERS.settlement);
      // Its books are its records, so the reply that can be lost is that of a write.
      const update = context.records.update.bind(context.records);
      context.records.update = async (name, change) => {
        const result = await update(name, change);
        if (repliesToLose.delete(name)) throw new Error('The reply was lost.');
        return result;
      };
      return createSettlement(undefined, context);
    },
    arrange(scenario) {
      const request = sampleSettlement({ simulate: scenario === 'refused' ? 'settle_reverted' : undefined });
      if (scenario === 'reply_lost') repliesToLose.add(request.transferId);
      return request;
    },
    advance() {},
    timesPaid: async (request) => (await countsOf(request)).settlementsSent,
    timesRepaid: async (request) => (await countsOf(request)).settlementsRecovered,
    feesCharged: async ({ transferId }) =>
      Object.values((await controls.books(transferId)).chain.settlements).flatMap(({ gas }) =>
        gas ? [parseMoney(gas)] : [],
      ),
    grantsRecalls: false,
  };
  for (const check of settlementChecks) test(check.name, () => check.run(harness));
});

describe('screening', () => {
  const harness: ScreeningHarness = {
    adapter: () => createScreening(undefined, contextOf(SANDBOX_PARTNERS.screening)),
    arrange: (scenario) =>
      samplePayment({ simulate: scenario === 'approved' ? undefined : `screening_${scenario}` }),
  };
  // It calls nobody and stores nothing, so it has no reply to lose and no outage.
  for (const check of screeningChecks.filter(({ name }) => !name.startsWith('gives no verdict'))) {
    test(check.name, () => check.run(harness));
  }
});
