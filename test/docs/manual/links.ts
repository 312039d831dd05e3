import Slugger from 'github-slugger';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Page, pageOf, placeOf, ROOT } from './pages';

/** Each relative link's file must exist, and have the heading that it names. */
export function checkLinks(pages: readonly Page[]) {
  const links = pages.flatMap((page) =>
    page.tokens.flatMap((token) =>
      (token.type === 'link' || token.type === 'image') && !URL.canParse(token.href)
        ? [{ page, href: token.href as string }]
        : [],
    ),
  );
  const problems = links.flatMap(({ page, href }) => {
    const [path, anchor] = decodeURI(href).split('#');
    const file = path ? join(dirname(page.file), path) : page.file;
    const known = pages.find((each) => each.file === file);
    const place = placeOf(page, `(${href}`);
    if (!known && !existsSync(join(ROOT, file))) return [`${place}: there is no ${file}`];
    const isLost = anchor && file.endsWith('.md') && !anchorsOf(known ?? pageOf(file)).includes(anchor);
    return isLost ? [`${place}: ${file} has no heading #${anchor}`] : [];
  });
  return { count: links.length, problems };
}

function anchorsOf({ tokens }: Page) {
  const slugger = new Slugger();
  return tokens.flatMap((token) => (token.type === 'heading' ? [slugger.slug(token.text)] : []));
}
