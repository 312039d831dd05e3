import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** `drop` closes the connection unanswered, and `hang` leaves it open. A string or a buffer is sent as it is. */
export type Reply = { status?: number; headers?: Record<string, string>; body?: unknown } | 'drop' | 'hang';

/** An HTTP server on loopback, for a stand-in partner. */
export async function serve(answer: (request: Received) => Reply | Promise<Reply>) {
  const server = createServer(async (request, response) => {
    const { method = '', url: path = '', headers } = request;
    const reply = await answer({ method, path, headers, body: await text(request) });
    if (reply === 'hang') return;
    if (reply === 'drop') return void request.socket.destroy();
    // A kept connection could time out just as a busy client reuses it.
    response.writeHead(reply.status ?? 200, { connection: 'close', ...reply.headers });
    response.end(
      typeof reply.body === 'string' || Buffer.isBuffer(reply.body) ? reply.body : JSON.stringify(reply.body),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
