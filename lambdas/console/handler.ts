import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';

export interface ConsoleFile {
  /** It holds a hash of the text, so a browser may cache the file forever. */
  readonly name: string;
  readonly text: string;
}

export type ConsoleFiles = Readonly<Record<'script' | 'styles' | 'icon', ConsoleFile>>;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses every attempt to turn a string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const CACHE_FOREVER = 'public, max-age=31536000, immutable';

/** Serves `/console` and `/console/{proxy+}`. It holds no data, so it asks for no key. */
export function consoleHandler(
  files: ConsoleFiles,
): (event: Pick<APIGatewayProxyEvent, 'pathParameters'>) => Promise<APIGatewayProxyResult> {
  const types = { script: 'text/javascript', styles: 'text/css', icon: 'image/svg+xml' } as const;
  const replies = new Map([['', reply(200, 'text/html', page(files))]]);
  for (const role of ['script', 'styles', 'icon'] as const) {
    const { name, text } = files[role];
    // The page's links are relative, since only the browser knows the stage or a domain's base path.
    // From /console they lead to the first of these, and from /console/ to the second.
    for (const path of [name, `console/${name}`])
      replies.set(path, reply(200, types[role], text, CACHE_FOREVER));
  }
  const notFound = reply(404, 'text/plain', 'There is no such file. The console is at /console.');
  return async ({ pathParameters }) => replies.get(pathParameters?.proxy ?? '') ?? notFound;
}

function reply(statusCode: number, type: string, body: string, caching = 'no-store'): APIGatewayProxyResult {
  const headers = {
    'content-type': `${type}; charset=utf-8`,
    'cache-control': caching,
    'content-security-policy': POLICY,
    'cross-origin-opener-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
  };
  return { statusCode, headers, body };
}

function page({ script, styles, icon }: ConsoleFiles): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="robots" content="noindex">
    <title>Counterpost</title>
    <link rel="icon" href="console/${icon.name}">
    <link rel="stylesheet" href="console/${styles.name}">
    <script type="module" src="console/${script.name}"></script>
  </head>
  <body><noscript>The Counterpost console needs JavaScript.</noscript></body>
</html>
`;
}
