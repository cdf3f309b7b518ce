// The example proxy gets the conformance cases' plain-HTTP requests over sockets on the loopback address.
import type { Server } from 'node:http';
import { afterEach, expect, test, vi } from 'vitest';
import { createProxy } from '../../docs/examples/proxy/proxy.js';
import { collectResources, objectKey } from '../../src/core/index.js';
import { compileRoutes } from '../../src/gateway/index.js';
import { core, gateway, listener, route } from '../support/gateway-objects.js';
import { close, LOOPBACK, listen, recordingBackend, send } from '../support/http-servers.js';
import { checkHeaders, routingCases, routingOptions } from '../support/routing-cases.js';

const servers: Server[] = [];
afterEach(() => servers.splice(0).forEach(close));

function start(server: Server): Promise<number> {
  servers.push(server);
  return listen(server);
}

/** Starts a backend for each Service. `ask` sends a request through a proxy whose every draw is `lot`. */
async function startCluster(objects: any[], options: object = {}) {
  const model = compileRoutes(collectResources(objects), options);
  const received: any[] = [];
  const current = { lot: 0, replyHeaders: {} };
  const ports = new Map<string, number>();
  for (const key of objects.filter(({ kind }) => kind === 'Service').map((service) => objectKey(service))) {
    ports.set(key, await start(recordingBackend(key, received, () => current.replyHeaders)));
  }
  const addressOf = (backend: string) =>
    ports.has(backend) ? { host: LOOPBACK, port: ports.get(backend) as number } : undefined;
  const proxies = new Map<string, number>();
  return async function ask({ gateway, port = 80, ...request }: any, lot = 0, replyHeaders = {}) {
    const id = `${gateway} ${port}`;
    if (!proxies.has(id))
      proxies.set(
        id,
        await start(createProxy(model, { gateway, port, addressOf, random: () => current.lot })),
      );
    Object.assign(current, { lot, replyHeaders });
    received.length = 0;
    return { reply: await send(proxies.get(id) as number, request), received };
  };
}

const isPlainHttp = ({ request, expect: expected }: any) =>
  (request.protocol ?? 'HTTP') === 'HTTP' && !request.grpc && !expected.tls;
const CASES = routingCases('conformance')
  .map((routingCase) => ({ ...routingCase, requests: routingCase.requests?.filter(isPlainHttp) ?? [] }))
  .filter(({ requests }) => requests.length > 0);

test('the cases have plain-HTTP requests', () => {
  expect(CASES.flatMap(({ requests }) => requests).length).toBeGreaterThan(150);
});

test.each(CASES)('$name', async (routingCase) => {
  const ask = await startCluster(routingCase.objects, routingOptions(routingCase));
  for (const { request, backendHeaders, expect: expected } of routingCase.requests) {
    const why = JSON.stringify(request);
    if (expected.reject) {
      await expect(ask(request), why).rejects.toThrow('socket hang up');
      continue;
    }
    // Evenly spread lots give each backend its share of the requests, to within one.
    const isSplit = Object.values({ ...expected.backends, ...expected.mirrors }).some((share) => share !== 1);
    const draws = isSplit ? 20 : 1;
    const counts = new Map<string, number>();
    for (let draw = 0; draw < draws; draw++) {
      const lot = (draw + 0.5) / draws;
      const { reply, received } = await ask(request, lot, backendHeaders);
      checkHeaders(reply.headers, expected.responseHeaders, why);
      if (!expected.forward && !(reply.body in (expected.backends ?? {}))) {
        expect([expected.status].flat(), why).toContain(reply.status);
        if (expected.location) expect(reply.headers.location, why).toBe(expected.location);
        expect(received, why).toEqual([]);
        continue;
      }
      const mirrors = Object.entries<number>(expected.mirrors ?? {}).flatMap(([key, share]) =>
        lot < share ? key : [],
      );
      await vi.waitFor(
        () =>
          expect(received.map(({ backend }) => backend).sort(), why).toEqual([reply.body, ...mirrors].sort()),
        { interval: 2 },
      );
      const sent = received.find(({ backend }) => backend === reply.body);
      expect([reply.status, sent.method, sent.path], why).toEqual([
        200,
        request.method ?? 'GET',
        expected.path ?? sent.path,
      ]);
      checkHeaders(
        sent.headers,
        {
          ...(expected.host && { host: expected.host }),
          ...expected.headers,
          ...expected.headersByBackend?.[reply.body],
        },
        why,
      );
      counts.set(reply.body, (counts.get(reply.body) ?? 0) + 1);
    }
    for (const [key, share] of Object.entries<number>(expected.backends ?? {})) {
      expect(Math.abs((counts.get(key) ?? 0) - share * draws), `${key} ${why}`).toBeLessThan(1);
    }
  }
});

const withRule = (rule: object, ...others: object[]) => [
  gateway('main', [listener('web', 'HTTP', 80)]),
  route('shop', { rules: [{ backendRefs: [{ name: 'a', port: 80 }], ...rule }] }),
  core('Service', 'a'),
  core('Service', 'b'),
  ...others,
];

test('a body reaches the backend and the mirror', async () => {
  const ask = await startCluster(
    withRule({
      filters: [{ type: 'RequestMirror', requestMirror: { backendRef: { name: 'b', port: 80 } } }],
    }),
  );
  const body = 'x'.repeat(300_000);
  const { received } = await ask({ method: 'POST', body, headers: { 'transfer-encoding': 'chunked' } });
  await vi.waitFor(() => expect(received.map((sent) => sent.body === body)).toEqual([true, true]));
});

const tlsPolicy = {
  kind: 'BackendTLSPolicy',
  apiVersion: 'gateway.networking.k8s.io/v1',
  metadata: { name: 'tls', namespace: 'infra' },
  spec: {
    targetRefs: [{ group: '', kind: 'Service', name: 'a' }],
    validation: { hostname: 'a.example.com', wellKnownCACertificates: 'System' },
  },
};

test.each([
  [
    'an extension',
    501,
    withRule({
      filters: [{ type: 'ExtensionRef', extensionRef: { group: 'example.com', kind: 'Login', name: 'sso' } }],
    }),
  ],
  ['backend TLS', 502, withRule({}, tlsPolicy)],
  [
    'a path that Node refuses',
    502,
    withRule({
      filters: [
        { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplaceFullPath', replaceFullPath: '/a b' } } },
      ],
    }),
  ],
])('with %s the proxy answers %i, and sends nothing', async (_, status, objects) => {
  const { reply, received } = await (await startCluster(objects))({});
  expect([reply.status, received]).toEqual([status, []]);
});
