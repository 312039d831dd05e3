const STEP = /^((?:`[^`]+`(?:,| and|, and)?\s*)+): +\S/;

/**
 * The names that have an upgrade step since the release `version`. A step is a list item under "Upgrading" that
 * starts with those names in backticks, followed by a colon and what to do.
 */
export function namesWithSteps(changelog: string, version: string): string[] {
  const [unreleased = ''] = changelog.split(`\n## ${version}`);
  return unreleased
    .split(/^#{2,3} /m)
    .filter((section) => /^Upgrading\s/.test(section))
    .flatMap((section) => section.split(/^- /m).slice(1))
    .flatMap((item) => STEP.exec(item.replace(/\s+/g, ' '))?.[1]!.match(/`[^`]+`/g) ?? [])
    .map((name) => name.slice(1, -1));
}
