// A reverse proxy for one port of plain HTTP. The model decides everything; this file only moves bytes.
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import type { Outcome, RouteModel } from 'kube-primitives/gateway';

export interface ProxyOptions {
  /** The Gateway, if the model has several. */
  readonly gateway?: string;
  /** The listener's port in the Gateway. The server itself may listen on another. */
  readonly port: number;
  /** Where a backend runs. A real data plane would look at its EndpointSlices. */
  readonly addressOf: (backend: string, port?: number) => { host: string; port: number } | undefined;
  /** A number from 0 up to 1, for weights and mirrors. */
  readonly random?: () => number;
}

type Forward = Extract<Outcome, { action: 'forward' }>;

/** These describe one connection, so a proxy does not pass them on. */
const HOP_BY_HOP = ['connection', 'keep-alive', 'proxy-connection', 'te', 'upgrade'];

export function createProxy(model: RouteModel, options: ProxyOptions): Server {
  const { gateway, port, addressOf, random = Math.random } = options;

  function handle(incoming: IncomingMessage, response: ServerResponse): void {
    const { method, url: path, headers } = incoming;
    const answer = model.route({ gateway, port, method, path, headers });
    // This proxy runs no ExternalAuth or extension filter, and to skip one could let anybody in.
    if (answer.caveats.includes('external-filter')) return void response.writeHead(501).end();
    const outcome = pick(answer.outcomes, random());
    if (outcome.action === 'reject') return void incoming.socket.destroy();
    if (outcome.action === 'respond') return void response.writeHead(outcome.status, outcome.headers).end();

    const upstream = send(incoming, outcome, outcome);
    if (upstream === undefined) return void response.writeHead(502).end();
    upstream.on('response', (reply) => relay(reply, response, outcome));
    upstream.on('error', () => fail(response));
    response.on('close', () => response.writableFinished || upstream.destroy());
    for (const mirror of answer.mirrors.filter(({ share }) => random() < share)) {
      const copy = send(incoming, outcome, mirror);
      copy?.on('response', (reply) => reply.resume()).on('error', () => {});
    }
  }

  /** Sends the filtered request to a backend. One that needs TLS gets nothing, rather than plain text. */
  function send(
    incoming: IncomingMessage,
    { request: sent }: Forward,
    to: Pick<Forward, 'backend' | 'port' | 'tls'>,
  ) {
    const address = to.tls ? undefined : addressOf(to.backend, to.port);
    if (address === undefined || sent === undefined) return undefined;
    const headers = Object.fromEntries(
      Object.entries(sent.headers).filter(([name]) => !HOP_BY_HOP.includes(name)),
    );
    if (sent.host !== undefined) headers.host = sent.host;
    return incoming.pipe(request({ ...address, method: incoming.method, path: sent.path, headers }));
  }

  return createServer((incoming, response) => {
    try {
      handle(incoming, response);
    } catch {
      // Node refuses some text that a route may hold, such as a space in a rewritten path.
      fail(response);
    }
  });
}

function pick(outcomes: readonly Outcome[], lot: number): Outcome {
  let end = 0;
  for (const outcome of outcomes) {
    end += outcome.share;
    if (lot < end) return outcome;
  }
  // Rounding can leave the sum of the shares just below 1.
  return outcomes.at(-1) as Outcome;
}

function relay(reply: IncomingMessage, response: ServerResponse, { responseEdits }: Forward): void {
  try {
    for (const [name, value] of Object.entries(reply.headers)) {
      if (value !== undefined && !HOP_BY_HOP.includes(name)) response.setHeader(name, value);
    }
    for (const { action, name, value = '' } of responseEdits) {
      if (action === 'remove') response.removeHeader(name);
      else if (action === 'add') response.appendHeader(name, value);
      else response.setHeader(name, value);
    }
    pipeline(reply, response.writeHead(reply.statusCode ?? 502), () => {});
  } catch {
    reply.destroy();
    response.destroy();
  }
}

function fail(response: ServerResponse): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(502).end();
}
