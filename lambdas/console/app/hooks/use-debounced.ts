import { useEffect, useState } from 'preact/hooks';

const PAUSE_MS = 300;

/** The value as it was when typing last paused. */
export function useDebounced(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
