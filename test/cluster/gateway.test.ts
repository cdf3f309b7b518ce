import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { collectResources, objectKey } from '../../src/core/index.js';
import { computeGatewayStatus, recoverListeners } from '../../src/gateway/index.js';
import { type ApiServer, startApiServer } from '../support/api-server.js';
import { fixture } from '../support/fixtures.js';
import { type GatewayCase, optionsOf } from '../support/gateway-cases.js';
import { installGatewayCrds } from '../support/gateway-crds.js';
import {
  GROUP,
  gateway,
  gatewayClass,
  LATER,
  listener,
  listenerSet,
  namespace,
  route,
} from '../support/gateway-objects.js';
import { readCase } from '../support/shared-cases.js';

const thirdParty = (file: string) => parse(readCase(`gateway/${file}`), { maxAliasCount: -1 });

const CASES: GatewayCase[] = [
  ...thirdParty('conformance.yaml'),
  ...thirdParty('envoy-gateway.yaml'),
  ...fixture('gateway/strategies.yaml'),
  ...fixture('gateway/reports.yaml'),
  {
    name: 'every condition and option that the other cases lack',
    options: {
      programmed: () => ({ status: 'True', message: `x${'\u{1F600}'.repeat(20_000)}` }),
      addresses: () => [{ value: '192.0.2.1' }, { type: 'Hostname', value: 'lb.example.com' }],
      refusal: (key: string) =>
        key.endsWith('/refused') ? { reason: 'InvalidParameters', message: 'x'.repeat(40_000) } : undefined,
    },
    objects: [
      gatewayClass(),
      namespace('infra'),
      gateway('refused', [listener('web', 'HTTP', 80)]),
      listenerSet('set', [listener('web', 'HTTP', 81)], {}, 'refused'),
      gateway(
        'main',
        [
          listener('web', 'HTTP', 80),
          listener('a', 'HTTPS', 443),
          listener('b', 'TLS', 443),
          listener('c', 'HTTPS', 444),
        ],
        {
          tls: {
            frontend: {
              default: {
                validation: {
                  mode: 'AllowInsecureFallback',
                  caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: '\u{1F600}'.repeat(200) }],
                },
              },
            },
          },
        },
      ),
      route('shop', { parentRefs: [{ name: 'main' }, { name: 'main', namespace: 'infra' }] }),
    ],
    expect: {},
  },
];

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await installGatewayCrds(server);
});
afterAll(() => server?.stop());

/** Creates an object, with any status that the case gives it. Gives its stored form, unless it is refused. */
async function admit(object: any): Promise<any> {
  // Some cases are written in versions that these CRDs no longer serve.
  const created = await server.create({ ...object, apiVersion: `${GROUP}/v1` });
  if (created.status === 422) {
    // Of a case's objects, the CRDs refuse only repeats that older ones let through.
    expect(created.body.message).toMatch(/must be unique|must be specified when parentRefs/);
    return undefined;
  }
  expect(created.status, JSON.stringify(created.body)).toBe(201);
  if (object.status === undefined) return created.body;
  const replaced = await server.replace({ ...created.body, status: object.status }, '/status');
  expect(replaced.status, JSON.stringify(replaced.body)).toBe(200);
  return replaced.body;
}

let writes = 0;

test.each(CASES)('the server takes the status, and then nothing has changed: $name', async (gatewayCase) => {
  // Secrets and Services get no status, and the server would only add to them.
  const isStored = ({ apiVersion, kind }: any) => apiVersion.startsWith(GROUP) && kind !== 'ReferenceGrant';
  const others = gatewayCase.objects.filter((object) => !isStored(object));
  const wanted = gatewayCase.objects.filter(isStored);
  for (const name of new Set(wanted.flatMap(({ metadata }) => metadata.namespace ?? [])))
    await server.create(namespace(name));
  const stored: any[] = [];
  try {
    for (const object of wanted) stored.push(await admit(object));
    const readBack = async () =>
      collectResources([
        others,
        await Promise.all(stored.filter(Boolean).map(async (object) => (await server.read(object)).body)),
      ]);
    const options = optionsOf(gatewayCase);
    const first = computeGatewayStatus(await readBack(), options);
    for (const { key, object, status } of first) {
      const reply = await server.replace(object, '/status?fieldValidation=Strict');
      expect(reply.status, `${key}: ${reply.body.message}`).toBe(200);
      expect([objectKey(reply.body), reply.body.status]).toMatchObject([key, status]);
      writes++;
    }

    const resources = await readBack();
    for (const history of [{}, { previous: recoverListeners(resources, options) }]) {
      const again = computeGatewayStatus(resources, { ...options, ...history, now: LATER });
      expect(again.map(({ key, changed }) => [key, changed])).toEqual(first.map(({ key }) => [key, false]));
    }
  } finally {
    for (const object of stored) if (object) await server.remove(object);
  }
});

test('the cases gave the server work to do', () => {
  expect(writes).toBeGreaterThan(2 * CASES.length);
});

test.each<any>(fixture('gateway/admission.yaml'))(
  'the server answers as recorded: $name',
  async ({ listeners, apiServerAccepts }) => {
    for (const object of [gateway('default/trial', listeners), listenerSet('default/trial', listeners)]) {
      expect((await server.create(object, '?dryRun=All')).status).toBe(apiServerAccepts ? 201 : 422);
    }
  },
);
