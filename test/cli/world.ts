import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { openApi } from '../api/world';
import { cli } from './run';

/** Stands between the CLI and the API. It loses the reply by returning nothing. */
type Interceptor = (route: string, serve: () => Promise<Response>) => Promise<Response | undefined>;

const servers: Server[] = [];

afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

export type World = Awaited<ReturnType<typeof openWorld>>;

/** The real API on emulator tables, served over HTTP. Sagas move only when the test runs them. */
export async function openWorld(options?: Parameters<typeof openApi>[0]) {
  const api = await openApi(options);
  api.clock.set(Date.now());
  let interceptor: Interceptor | undefined;
  let running = Promise.resolve();
  const server = createServer(async (request, response) => {
    const { method, url: target, headers } = request;
    const body = await buffer(request);
    // The jobs that a stack runs by itself run here when their result is asked for.
    if (method === 'GET' && /^\/v1\/(bank-files\/|reconciliations$)/.test(target!))
      await (running = running.then(api.runBank).catch(() => undefined));
    const init = {
      method,
      headers: headers as Record<string, string>,
      body: body.length > 0 ? body : undefined,
    };
    const serve = async () => (api.clock.advance(1), api.app.request(target!, init));
    const reply = await (interceptor ? interceptor(`${method} ${target}`, serve) : serve());
    // A kept connection could time out just as a busy client reuses it.
    if (reply)
      response
        .writeHead(reply.status, { ...Object.fromEntries(reply.headers), connection: 'close' })
        .end(await reply.text());
    else response.destroy();
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const envFor = (key: string) => ({ COUNTERPOST_URL: url, COUNTERPOST_KEY: key });
  return {
    ...api,
    url,
    envFor,
    intercept: (next?: Interceptor) => void (interceptor = next),
    asClient: (args: string | string[]) => cli(args, envFor(api.client.token!)),
    asOperator: (args: string | string[]) => cli(args, envFor(api.operator.token!)),
    transfersOf: async (id: string) =>
      (await api.client.pages(`/v1/transfers?accountId=${id}&limit=200`)).flat(),
  };
}
