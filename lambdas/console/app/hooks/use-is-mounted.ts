import { useLayoutEffect, useRef } from 'preact/hooks';

/** For work that may outlast the component that began it. */
export function useIsMounted(): () => boolean {
  const isMounted = useRef(true);
  useLayoutEffect(
    () => () => {
      isMounted.current = false;
    },
    [],
  );
  return () => isMounted.current;
}
