// names.txt has a line for each documented name, indented under the name that holds it.
import type { Name } from './names';

// Types may refer to themselves, and no page shows a longer path.
const MAX_DEPTH = 4;

const lineOf = ({ kind, text }: Name) => `${kind}: ${text}`;

/** The alternatives of a union may each have a field of one name. */
function byLine(names: readonly Name[]) {
  const groups = new Map<string, Name[]>();
  for (const name of names) groups.set(lineOf(name), [...(groups.get(lineOf(name)) ?? []), name]);
  return groups;
}

/** The lines for those of the names whose word the manual shows. */
export function listing(names: readonly Name[], shown: ReadonlySet<string>, depth = 0): string[] {
  if (depth === MAX_DEPTH) return [];
  return [...byLine(names.filter(({ word }) => !word || shown.has(word)))].flatMap(([line, same]) => [
    '  '.repeat(depth) + line,
    ...listing(
      same.flatMap(({ isReference, children }) => (isReference ? [] : children())),
      shown,
      depth + 1,
    ),
  ]);
}

/** The listed names that `names` lacks. What was inside one of them is not repeated. */
export function missingFrom(names: readonly Name[], lines: readonly string[]) {
  const levels: (Map<string, Name[]> | undefined)[] = [byLine(names)];
  return lines.flatMap((line) => {
    const [, indent, kind, text] = /^( *)(.+?): (.+)$/.exec(line)!;
    const depth = indent!.length / 2;
    const found = levels[depth]?.get(line.trim());
    levels[depth + 1] = found && byLine(found.flatMap(({ children }) => children()));
    return levels[depth] && !found ? [{ kind: kind!, text: text! }] : [];
  });
}
