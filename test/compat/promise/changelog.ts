import { lexer } from 'marked';

const STEP = /^((?:`[^`]+`(?:,| and|, and)?\s*)+): +\S/;

/**
 * The names that have an upgrade step since the release `version`. A step is a list item under "Upgrading" that
 * starts with those names in backticks, followed by a colon and what to do.
 */
export function namesWithSteps(changelog: string, version: string): string[] {
  const names: string[] = [];
  let heading = '';
  for (const token of lexer(changelog)) {
    if (token.type === 'heading' && token.depth <= 3) heading = token.text;
    if (heading === version) break;
    if (heading !== 'Upgrading' || token.type !== 'list') continue;
    for (const { text } of token.items) {
      const lead = STEP.exec(text.replace(/\s+/g, ' '))?.[1] ?? '';
      names.push(...[...lead.matchAll(/`([^`]+)`/g)].map(([, name]) => name!));
    }
  }
  return names;
}
