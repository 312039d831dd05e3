import type { ComponentChildren, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import type { List } from '../hooks/use-list';
import type { Load } from '../hooks/use-load';

export function Loading(): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

export function Failure({ message, onRetry }: { message?: string; onRetry?: () => void }): VNode | null {
  if (!message) return null;
  return (
    <div class="notice bad" role="alert">
      <span>{message}</span>
      {onRetry && <button onClick={onRetry}>Try again</button>}
    </div>
  );
}

/** A failed refresh leaves what was loaded on the page, and says that it may be old. */
export function Loaded<T>({ load, children }: { load: Load<T>; children: (value: T) => VNode }): VNode {
  const { value, error, reload } = load;
  if (value === undefined) return error ? <Failure message={error} onRetry={reload} /> : <Loading />;
  return (
    <>
      <Failure message={error && `This page may be out of date. ${error}`} onRetry={reload} />
      {children(value)}
    </>
  );
}

export function ListEnd<Item>({ list, says, more }: { list: List<Item>; says: string; more: string }): VNode {
  return (
    <>
      <Failure message={list.more.error} />
      <p class="list-end muted">
        <span role="status">{says}</span>
        {list.value?.cursor && (
          <button onClick={list.more.load} aria-busy={list.more.isBusy}>
            {more}
          </button>
        )}
      </p>
    </>
  );
}

/** Keeps a row that cannot be drawn from taking the rest of its table with it. */
export function RowBoundary({
  name,
  href,
  children,
}: {
  name: string;
  href: string;
  children: VNode;
}): VNode {
  const [error] = useErrorBoundary() as [unknown, unknown];
  if (!error) return children;
  return (
    <tr>
      <td colSpan={99}>
        <a class="row-link" href={href}>
          {name}
        </a>{' '}
        could not be shown here.
      </td>
    </tr>
  );
}
