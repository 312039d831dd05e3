import { useEffect, useState } from 'preact/hooks';
import { isTemporary, messageOf } from '../errors';

export interface Load<T> {
  /** The last that arrived. It outlives a failed refresh. */
  readonly value?: T;
  readonly error?: string;
  readonly reload: () => void;
}

const AFTER_ERROR_MS = 10_000;

/**
 * Loads a value, and afresh whenever `key` changes. `refreshMs` says how soon to load it again, if at all.
 * A hidden tab loads nothing until it is looked at.
 */
export function useLoad<T>(
  key: string,
  load: () => PromiseLike<T>,
  refreshMs?: (value: T) => number | undefined,
): Load<T> {
  const [state, setState] = useState<{ key: string; value?: T; error?: string }>({ key });
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((last) => last + 1);

  useEffect(() => {
    const ended = new AbortController();
    let timer: number | undefined;
    const whenVisible = (): void => {
      if (!document.hidden) return reload();
      document.addEventListener('visibilitychange', reload, { once: true, signal: ended.signal });
    };
    const again = (delayMs?: number): void => {
      if (delayMs !== undefined) timer = window.setTimeout(whenVisible, delayMs);
    };
    load().then(
      (value) => {
        if (ended.signal.aborted) return;
        setState({ key, value });
        again(refreshMs?.(value));
      },
      (error: unknown) => {
        if (ended.signal.aborted) return;
        setState((last) => ({
          key,
          value: last.key === key ? last.value : undefined,
          error: messageOf(error),
        }));
        if (isTemporary(error)) again(AFTER_ERROR_MS);
      },
    );
    return () => {
      ended.abort();
      clearTimeout(timer);
    };
  }, [key, round]);

  return state.key === key ? { ...state, reload } : { reload };
}
