import pLimit from 'p-limit';
import type { Entry } from '../bank/entries';
import { BANK_KINDS } from '../bank/layout';
import { type Batch, isActive } from '../batches/batch';
import { BATCH_KINDS } from '../batches/layout';
import type { Case } from '../cases/cases';
import { CASE_KIND, PAYER_FIELDS } from '../cases/layout';
import { type JobHandler, jobHandler, type Turn, type TurnEnd } from '../jobs/run';
import { kindOf } from '../kinds/layout';
import { SAGA_KEYS } from '../saga/layout';
import { EXISTS, type Expression, type Item, type Key } from '../store/write';
import { logger } from '../telemetry/telemetry';
import { DAY_MS, isoTime } from '../time/dates';
import type { TransferSetup } from '../transfer/program';
import { openService, type Service } from '../transfer/service';
import { partnerRequest, type TransferTerms } from '../transfer/terms';
import { erasingUpdate } from './fields';
import { ERASURE_JOB } from './layout';
import { Ownership } from './ownership';
import { doneWrites, queuedAccountIds } from './queue';

/** One scan of the state table, since no index leads from an account to all that was ever stored about it. */
interface Pass {
  readonly accountIds: readonly string[];
  /** From 1. */
  readonly number: number;
  readonly startedAt: number;
  readonly unlisted: readonly string[];
  /** The last item that it has read. */
  readonly after?: Key;
  readonly hasFoundAny?: boolean;
}

const ITEMS_PER_PAGE = 1_000;
const AT_ONCE = 16;
const MAX_PASSES = 5;

const NO_EXECUTIONS = { start: () => Promise.reject(new Error('The eraser starts no transfer.')) };

export function eraserHandler(
  setup: TransferSetup,
  service = openService(setup, undefined, NO_EXECUTIONS),
  itemsPerPage = ITEMS_PER_PAGE,
): JobHandler {
  return jobHandler<Pass | undefined>(service, ERASURE_JOB, (turn) =>
    eraseQueued(service, turn, itemsPerPage),
  );
}

/** An account is done only once a whole pass has found nothing, so what is written behind the scan is erased too. */
async function eraseQueued(
  service: Service,
  turn: Turn<Pass | undefined>,
  itemsPerPage: number,
): Promise<TurnEnd> {
  const { store, state } = service;
  let pass = turn.cursor ?? {
    accountIds: await queuedAccountIds(state),
    number: 1,
    startedAt: store.clock.now(),
    unlisted: [],
  };
  if (pass.accountIds.length === 0) return 'done';
  const owners = await Ownership.of(service, pass.accountIds, pass.unlisted);
  const limit = pLimit(AT_ONCE);
  do {
    const { accountIds, number, startedAt, after } = pass;
    const { items, next } = await state.scanPage<Item & Key>({ after, limit: itemsPerPage });
    const found = await Promise.all(
      items.map((item) => limit(() => eraseItem(service, item, owners, number === 1))),
    );
    const unlisted = [...owners.unlisted];
    const hasFoundAny: boolean =
      pass.hasFoundAny || found.includes(true) || unlisted.length > pass.unlisted.length;
    if (!next && !hasFoundAny) {
      for (const accountId of accountIds) {
        const { kind } = await store.commit(() => doneWrites(state, accountId, startedAt));
        if (kind === 'committed') logger.info('An account was erased', { accountId });
      }
      // The next turn takes whoever was queued meanwhile.
      await turn.save(undefined);
      return 'more';
    }
    pass = next
      ? { ...pass, unlisted, after: next, hasFoundAny }
      : { accountIds, unlisted, number: number + 1, startedAt: store.clock.now() };
    await turn.save(pass);
  } while (turn.hasTime() && (pass.after || pass.number <= MAX_PASSES));
  // In the middle of a pass too: a turn that ends well would reset the alarm's clock.
  if (pass.number > MAX_PASSES)
    throw new Error(`Pass ${pass.number - 1} still found personal data, or a batch under way.`);
  return 'more';
}

/** Answers whether the item calls for another pass. */
async function eraseItem(
  service: Service,
  item: Item & Key,
  owners: Ownership,
  isFirstPass: boolean,
): Promise<boolean> {
  const kind = kindOf(item);
  if (!kind || kind.personal === 'none') return false;
  if (!(await owners.includes(item, kind.owner))) {
    // A credit that was never booked to anyone belongs to no account, so its payer goes after a retention of its own.
    if (kind === CASE_KIND && isPastRetention(service, item as unknown as Case))
      await apply(service, item, erasingUpdate(item, PAYER_FIELDS));
    if (kind === BANK_KINDS.entry && isLinkedLongAgo(service, item as unknown as Entry))
      await apply(service, item, erasingUpdate(item, kind.personal));
    return false;
  }
  const update = erasingUpdate(item, kind.personal);
  if (item.terms && (update || isFirstPass)) await eraseAtRail(service, item);
  await apply(service, item, update);
  // The sender would write a row back as it had read it. It refuses a closed account's rows, and so soon ends.
  return update !== undefined || (kind === BATCH_KINDS.batch && isActive(item as unknown as Batch));
}

function isPastRetention({ store, config }: Service, { status, history }: Case): boolean {
  const retainedFrom = isoTime(store.clock.now() - config.retentionDays * DAY_MS);
  return status === 'closed' && history.every(({ at }) => at <= retainedFrom);
}

function isLinkedLongAgo({ store, config }: Service, { link }: Entry): boolean {
  // A customer's deposit and a transfer's entries stay with their owner.
  const isOwned = link?.journalIds.some((id) => /^tr_|:(deposit|withdrawal)$/.test(id));
  return (
    link !== undefined && !isOwned && link.at <= isoTime(store.clock.now() - config.retentionDays * DAY_MS)
  );
}

async function eraseAtRail({ sagas, adapters }: Service, { pk, terms }: Item & Key): Promise<void> {
  const { rail } = terms as TransferTerms;
  if (!adapters.has('rail', rail)) return;
  const transfer = await sagas.get(pk.slice(SAGA_KEYS.saga.length));
  await adapters.get('rail', rail).erase?.(partnerRequest(transfer, 'payout'));
}

async function apply({ store, state }: Service, key: Key, update?: Expression): Promise<void> {
  if (update) await store.commit(() => [state.update(key, update, EXISTS)]);
}
