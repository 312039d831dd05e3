import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OpenAPIHono } from '@hono/zod-openapi';
import { openApiDocument } from '../../lambdas/api/openapi';
import { routesFor } from '../../lambdas/api/routes';
import { Context } from '../../lib/cli/context';
import { program } from '../../lib/cli/program';
import { addLocal } from '../../local/cli-commands';
import { apiReports } from './api-reports';
import { cliBreaks, cliSurface } from './cli';
import { declarationBreaks } from './declarations';
import { openApiBreaks } from './openapi';

/** Everything that users' programs can depend on, as the text of each report by its file name. */
export type Surface = Record<string, string>;

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export function currentSurface(): Surface {
  return {
    ...apiReports(),
    'openapi.json': json(openApiDocument(new OpenAPIHono(), routesFor('sandbox'))),
    'live-routes.json': json(routesFor('live').map(({ method, path }) => `${method.toUpperCase()} ${path}`)),
    'cli.json': json(cliSurface(program(new Context(process), addLocal))),
  };
}

export function savedSurface(name: 'release' | 'current'): Surface {
  const folder = join(__dirname, name);
  return Object.fromEntries(
    readdirSync(folder).map((file) => [
      file,
      readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n'),
    ]),
  );
}

export function surfaceBreaks(released: Surface, current: Surface): string[] {
  const both = (file: string) => [JSON.parse(released[file]!), JSON.parse(current[file]!)] as const;
  const reports = (surface: Surface) =>
    Object.fromEntries(Object.entries(surface).filter(([file]) => file.endsWith('.api.md')));
  const [wasLive, isLive] = both('live-routes.json');
  return [
    ...declarationBreaks(reports(released), reports(current)),
    ...openApiBreaks(...both('openapi.json')),
    ...wasLive.flatMap((route: string) => (isLive.includes(route) ? [] : [`${route}: is not in live mode`])),
    ...cliBreaks(...both('cli.json')),
  ];
}
