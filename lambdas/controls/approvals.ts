import type { JournalJson } from '../ledger/stored-journal';
import { BY_OWNER, BY_STATUS } from '../store/layout';
import {
  entriesOf,
  listAll,
  type Listing,
  listPage,
  type Page,
  type PageRequest,
  positionOf,
} from '../store/listing';
import { Refusal } from '../store/request';
import { attributeIs, IS_NEW, type Key, type Write } from '../store/write';
import { METRICS } from '../telemetry/names';
import { recordMetric } from '../telemetry/telemetry';
import { DAY_MS, isoTime } from '../time/dates';
import { CONTROL_KEYS } from './layout';
import type { ApprovalStatus } from './names';
import type { ControlService } from './service';

/** What the second person is asked to agree to. */
export interface Proposal {
  /** It outlives erasure, so it names no customer. */
  readonly summary: string;
  /** What it costs if the asker is wrong. */
  readonly risk?: string | null;
  /** Those that would follow, as things stood when it was asked. */
  readonly journals?: readonly JournalJson[];
}

/** A request as it was sent, so that it can be checked and carried out later. */
export interface HeldRequest {
  readonly method: string;
  readonly path: string;
  readonly params: Readonly<Record<string, string>>;
  readonly query: Readonly<Record<string, string>>;
  /** `null` once its customer is erased. */
  readonly body: unknown;
}

export interface Approval extends Required<Proposal> {
  readonly id: string;
  readonly status: ApprovalStatus;
  /** The route's operationId. */
  readonly action: string;
  readonly request: HeldRequest;
  readonly askedBy: string;
  readonly askedByKeyId: string;
  readonly createdAt: string;
  readonly expiresAt: string;
  readonly decidedBy: string | null;
  readonly decidedAt: string | null;
  readonly note: string | null;
  readonly resultId: string | null;
}

export interface Verdict {
  readonly status: 'approved' | 'rejected';
  readonly decidedBy: string;
  readonly note: string;
  readonly resultId: string | null;
}

export const APPROVAL_ID_PREFIX = 'apr';

const LIFETIME_MS = DAY_MS;

const inStatus = (status: ApprovalStatus): string => `approvals#${status}`;
const about = (objectId: string): string => `approvals#${objectId}`;

export function isApprovalId(id: string): boolean {
  return id.startsWith(`${APPROVAL_ID_PREFIX}_`);
}

export class Approvals {
  constructor(private readonly service: Pick<ControlService, 'store' | 'state'>) {}

  async find(id: string): Promise<Approval | undefined> {
    return this.current(await this.service.state.get<{ approval: Approval }>(keyOf(id)));
  }

  async get(id: string): Promise<Approval> {
    const approval = await this.find(id);
    if (approval) return approval;
    throw new Refusal(
      'not_found',
      'approval_not_found',
      'No approval has that id. List the approvals to find it.',
    );
  }

  list(status: ApprovalStatus | undefined, request: PageRequest): Promise<Page<Approval>> {
    return listPage(this.service.state, this.listing(status), request);
  }

  /** Those whose request had this id in its path. */
  allAbout(objectId: string): AsyncGenerator<Approval> {
    return listAll(this.service.state, { ...this.listing(), index: BY_OWNER, partitions: [about(objectId)] });
  }

  /** Fails its condition if the id is taken. */
  askWrite(
    asked: Pick<Approval, 'id' | 'action' | 'request' | 'askedBy' | 'askedByKeyId'>,
    { summary, risk = null, journals = [] }: Proposal,
  ): Write {
    const now = this.service.store.clock.now();
    const undecided = {
      status: 'pending',
      decidedBy: null,
      decidedAt: null,
      note: null,
      resultId: null,
    } as const;
    const times = { createdAt: isoTime(now), expiresAt: isoTime(now + LIFETIME_MS) };
    return this.service.state.put(
      itemOf({ ...asked, summary, risk, journals, ...undecided, ...times }),
      IS_NEW,
    );
  }

  /** Fails its condition if it is already decided. */
  verdictWrite(approval: Approval, verdict: Verdict): Write {
    const decided = { ...approval, ...verdict, decidedAt: isoTime(this.service.store.clock.now()) };
    return this.service.state.put(itemOf(decided), attributeIs('statusKey', inStatus('pending')));
  }

  /** For the alarm. The sweeper calls it each minute. */
  async reportPending(): Promise<void> {
    const ids: string[] = [];
    for await (const { pk } of listAll(this.service.state, entriesOf(this.listing('pending')))) ids.push(pk);
    recordMetric(METRICS.pendingApprovals, ids.length);
  }

  /** Nothing is written when one expires: it stays in the list of the pending, below a time. */
  private listing(status?: ApprovalStatus): Listing<Approval> {
    const { store, state } = this.service;
    const stored = status
      ? [status === 'expired' ? 'pending' : status]
      : (['pending', 'approved', 'rejected'] as const);
    return {
      index: BY_STATUS,
      partitions: stored.map(inStatus),
      from: status === 'pending' ? isoTime(store.clock.now() - LIFETIME_MS) : undefined,
      load: async (entries) =>
        (await state.getMany<{ approval: Approval }>(entries))
          .map((item) => this.current(item))
          .map((approval) => (!status || approval?.status === status ? approval : undefined)),
    };
  }

  private current(item?: { approval: Approval }): Approval | undefined {
    const approval = item?.approval;
    const isOver =
      approval?.status === 'pending' && Date.parse(approval.expiresAt) <= this.service.store.clock.now();
    return isOver ? { ...approval, status: 'expired' } : approval;
  }
}

function itemOf(approval: Approval): Key & Record<string, unknown> {
  const { id, status, createdAt, request } = approval;
  return {
    ...keyOf(id),
    approval,
    position: positionOf(Date.parse(createdAt), id),
    statusKey: inStatus(status),
    ownerKey: request.params.id && about(request.params.id),
  };
}

function keyOf(id: string): Key {
  return { pk: CONTROL_KEYS.approval + id, sk: 'approval' };
}
