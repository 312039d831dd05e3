const exportsOf = (report: string) =>
  [...report.matchAll(/^export (?:abstract )?\w+ (\w+)|^export \{ (?:\w+ as )?(\w+) \}/gm)].map(
    ([, declared, renamed]) => declared ?? renamed,
  );

export function declarationBreaks(
  released: Record<string, string>,
  current: Record<string, string>,
): string[] {
  return Object.entries(released).flatMap(([file, report]) => {
    const kept = exportsOf(current[file] ?? '');
    return exportsOf(report).flatMap((name) => (kept.includes(name) ? [] : [`${file} ${name}: was removed`]));
  });
}
