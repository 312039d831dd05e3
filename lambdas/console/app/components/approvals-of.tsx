import type { Approval } from 'counterpost/client';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useLoad } from '../hooks/use-load';
import { APPROVAL_TONES } from '../model/controls';
import { dateTime } from '../model/time';
import { labelOf } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import { Failure } from './states';

const REFRESH_MS = 5_000;
const SHOWN = 20;

/** The requests about an object that needed a second person. It shows nothing if there are none. */
export function ApprovalsOf({
  object,
  onApproved,
}: {
  object: string;
  onApproved?: () => void;
}): VNode | null {
  const { client, me } = useSession();
  const { value, error, reload } = useLoad(
    object,
    async () => (me.controls ? await client.approvals.list({ object, limit: SHOWN }) : undefined),
    () => REFRESH_MS,
  );
  const approvedId = value?.data.find(({ status }) => status === 'approved')?.id;
  useEffect(() => void (approvedId && onApproved?.()), [approvedId]);
  if (!value?.data.length && !error) return null;
  return (
    <section class="card" aria-label="Approvals">
      <h2>Approvals</h2>
      <Failure message={error} onRetry={reload} />
      {value?.data.map((approval) => (
        <Request key={approval.id} approval={approval} />
      ))}
      {value?.nextCursor && <a href={link('audit-log', { object })}>Older ones are in the audit log</a>}
    </section>
  );
}

function Request({ approval }: { approval: Approval }): VNode {
  const { id, status, summary, askedBy, createdAt, decidedBy, note, obstacle } = approval;
  return (
    <div class="act">
      <p>
        <a href={link(`approvals/${id}`)}>Asked by {askedBy}</a>{' '}
        <span class={`badge ${APPROVAL_TONES[status]}`}>{labelOf(status)}</span>{' '}
        <span class="muted">· {dateTime(createdAt)}</span>
      </p>
      <p>{summary}</p>
      {decidedBy && (
        <blockquote>
          {decidedBy}: <bdi>{note}</bdi>
        </blockquote>
      )}
      {obstacle && <p class="muted">{obstacle}</p>}
    </div>
  );
}
