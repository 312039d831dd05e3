import { useLayoutEffect, useRef } from 'preact/hooks';
import { rememberList, type Route } from '../route';

interface Place {
  readonly scrollY: number;
  /** The address of the row that was opened. */
  readonly href: string;
}

const ROW_LINKS = '.rows a, .journal-rows a';

/** Brings a list back to the row that was opened from it. Call it above the page, so that it runs after the page's effects. */
export function useKeptPlace({ section, id, query }: Route): void {
  const places = useRef(new Map<string, Place>());

  useLayoutEffect(() => {
    // The browser would scroll before the list is drawn.
    history.scrollRestoration = 'manual';
    const remember = ({ target }: MouseEvent): void => {
      const href = (target as Element).closest(ROW_LINKS)?.getAttribute('href');
      if (href) places.current.set(location.hash, { scrollY, href });
    };
    addEventListener('click', remember);
    return () => removeEventListener('click', remember);
  }, []);

  useLayoutEffect(() => {
    rememberList(location.hash);
    const place = places.current.get(location.hash);
    if (!place) return;
    places.current.delete(location.hash);
    const links = [...document.querySelectorAll<HTMLElement>(ROW_LINKS)];
    links.find((each) => each.getAttribute('href') === place.href)?.focus({ preventScroll: true });
    scrollTo(0, place.scrollY);
  }, [section, id, query.toString()]);
}
