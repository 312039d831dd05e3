import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { Chain } from '../../lambdas/partners/evm/chain';
import type { EvmOptions } from '../../lambdas/partners/evm/definition';
import { fetchJson } from '../../lambdas/partners/http';

const options = { wallet: `0x${'2'.repeat(40)}`, timeoutSeconds: 30 } as EvmOptions;

test.each([
  [
    'fetchJson',
    (url: string) => fetchJson('rail', url, { method: 'POST', signal: AbortSignal.timeout(30_000) }),
  ],
  ["the chain's client", (url: string) => new Chain(url, options, fetch).minedCount()],
])('%s uses no socket twice, so none can have gone stale in a frozen Lambda', async (_, call) => {
  const ports = new Set();
  const server = createServer((request, response) => {
    ports.add(request.socket.remotePort);
    response.end('{"result":"0x1"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (let count = 0; count < 3; count++) {
    await call(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    // A socket goes back to the pool a moment after its reply.
    await pause(10);
  }
  server.closeAllConnections();
  server.close();
  expect(ports.size).toBe(3);
});
