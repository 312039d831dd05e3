import { useLayoutEffect } from 'preact/hooks';
import { go } from '../route';
import type { Section } from '../sections';

type Shortcut = readonly [keys: string, meaning: string];

const ON_EVERY_PAGE: readonly Shortcut[] = [
  ['/', 'Search transfers'],
  ['j k', 'Next row, previous row'],
  ['Enter', 'Open the row'],
  ['x', 'Select the case'],
  ['r', 'Retry the selected cases'],
  ['Esc', 'Close a dialog'],
  ['?', 'Show these keys'],
];

export function shortcutsOf(sections: readonly Section[]): Shortcut[] {
  const jumps = sections.flatMap(({ name, key }): Shortcut[] => (key ? [[`g ${key}`, `Go to ${name}`]] : []));
  return [...jumps, ...ON_EVERY_PAGE];
}

/** No key moves money: each action still needs its note and its confirmation. */
export function useShortcuts(sections: readonly Section[], showHelp: () => void): void {
  useLayoutEffect(() => {
    const actions: Partial<Record<string, () => void>> = {
      '/': focusSearch,
      '?': showHelp,
      j: () => focusRow(1),
      k: () => focusRow(-1),
      r: () => document.querySelector<HTMLElement>('[aria-keyshortcuts=r]')?.click(),
      x: () => focusedRow()?.querySelector('input')?.click(),
    };
    let lastKey = '';
    const onKey = (event: KeyboardEvent): void => {
      if (isForSomethingElse(event)) return;
      const section = lastKey === 'g' ? sections.find(({ key }) => key === event.key) : undefined;
      const action = section ? () => go(section.name) : actions[event.key];
      lastKey = event.key;
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

function isForSomethingElse({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isTyping = document.activeElement?.matches(
    'textarea, select, input:not([type=checkbox], [type=radio])',
  );
  return ctrlKey || metaKey || altKey || isTyping || document.querySelector('dialog[open]') !== null;
}

function focusSearch(): void {
  const focus = (): void => document.querySelector<HTMLInputElement>('input[type=search]')?.focus();
  if (!document.querySelector('input[type=search]')) {
    addEventListener('hashchange', () => requestAnimationFrame(focus), { once: true });
    go('transfers');
  }
  focus();
}

function focusedRow(): Element | undefined {
  return document.activeElement?.closest('.rows tbody tr') ?? undefined;
}

function focusRow(offset: number): void {
  const rows = [...document.querySelectorAll('.rows tbody tr')];
  const current = focusedRow();
  rows[current ? rows.indexOf(current) + offset : 0]?.querySelector<HTMLElement>('.row-link')?.focus();
}
