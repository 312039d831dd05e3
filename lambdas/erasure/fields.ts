import { isDeepStrictEqual } from 'node:util';
import type { Erase, Path } from '../store/definition';
import type { Expression, Item } from '../store/write';

interface Field {
  /** Attribute names, and places in lists. */
  readonly steps: readonly (string | number)[];
  readonly value: unknown;
}

export function valuesAt(item: Item, path: Path): unknown[] {
  return fieldsAt(item, path).flatMap(({ value }) => (value === undefined ? [] : [value]));
}

/**
 * The update that erases these fields, or nothing if they are erased already. It names only those that change, so it
 * undoes nothing that happens to the rest of the item meanwhile.
 */
export function erasingUpdate(item: Item, personal: Readonly<Record<Path, Erase>>): Expression | undefined {
  const [set, removed]: [string[], string[]] = [[], []];
  const [names, values]: [Record<string, string>, Item] = [{}, {}];
  for (const [path, erase] of Object.entries(personal)) {
    for (const { steps, value } of fieldsAt(item, path)) {
      const erased = erase(value, item);
      if (isDeepStrictEqual(erased, value)) continue;
      for (const step of steps) if (typeof step === 'string') names[`#${step}`] = step;
      const target = steps
        .map((step) => (typeof step === 'string' ? `.#${step}` : `[${step}]`))
        .join('')
        .slice(1);
      if (erased === undefined) removed.push(target);
      else {
        values[`:erased${set.length}`] = erased;
        set.push(`${target} = :erased${set.length}`);
      }
    }
  }
  const clauses = [
    set.length > 0 && `SET ${set.join(', ')}`,
    removed.length > 0 && `REMOVE ${removed.join(', ')}`,
  ];
  const expression = clauses.filter(Boolean).join(' ');
  return expression ? { expression, names, values } : undefined;
}

/** Those whose parent exists. */
function fieldsAt(item: Item, path: Path): Field[] {
  const childrenOf = ({ steps, value }: Field, name: string): Field[] => {
    if (Array.isArray(value))
      return name === '*' ? value.map((each: unknown, at) => ({ steps: [...steps, at], value: each })) : [];
    return typeof value === 'object' && value !== null
      ? [{ steps: [...steps, name], value: (value as Item)[name] }]
      : [];
  };
  return path
    .split('.')
    .reduce<Field[]>(
      (fields, name) => fields.flatMap((field) => childrenOf(field, name)),
      [{ steps: [], value: item }],
    );
}
