import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Starts a server on a free port of the loopback address, and gives the port. */
export function listen(server: Server): Promise<number> {
  return new Promise((resolve) =>
    server.listen(0, LOOPBACK, () => resolve((server.address() as AddressInfo).port)),
  );
}

export function close(server: Server): void {
  server.close().closeAllConnections();
}

/** A backend that keeps each request in `received`, and answers 200 with `replyHeaders()`. */
export function recordingBackend(
  name: string,
  received: any[],
  replyHeaders: () => any = () => ({}),
): Server {
  return createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray()).toString();
    received.push({
      backend: name,
      method: incoming.method,
      path: incoming.url,
      headers: incoming.headers,
      body,
    });
    response.writeHead(200, replyHeaders()).end(name);
  });
}

/** Sends one request to a port of the loopback address. `host` is only its Host header. */
export function send(port: number, { host, method, path, headers, body }: any): Promise<any> {
  return new Promise((resolve, reject) => {
    const options = {
      host: LOOPBACK,
      port,
      method,
      path,
      headers: { ...headers, ...(host && { host }) },
      agent: false,
    };
    const outgoing = request(options, async (reply) => {
      resolve({
        status: reply.statusCode,
        headers: reply.headers,
        body: Buffer.concat(await reply.toArray()).toString(),
      });
    });
    outgoing.on('error', reject).end(body);
  });
}
