import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { planUpdate, updateToken } from '../../src/update/index.js';
import { until } from '../support/api-server.js';
import { carryOut, type Method, planBy, US } from '../support/apply-server.js';
import { fixture } from '../support/fixtures.js';
import { edited } from '../support/pointers.js';
import { contentOf } from '../support/stored-content.js';
import { accepted, startUpdateServer, type UpdateServer } from '../support/update-server.js';

// One server with a mutating webhook on loopback, and with the gates open that 1.35 to 1.37 open by default.

const NEWER: any[] = fixture('update/newer.yaml').cases;
const availableOn = (minor: number) => NEWER.filter(({ since }) => minor >= since);

let server: UpdateServer;
let webhook: Server;
beforeAll(async () => {
  server = await startUpdateServer({
    mutatingWebhooks: true,
    flags: (minor) => {
      const gates = new Set(availableOn(minor).flatMap((row) => row.gates));
      return [`--feature-gates=${[...gates].map((gate) => `${gate}=true`)}`, '--runtime-config=api/all=true'];
    },
  });
});
afterAll(async () => {
  webhook?.closeAllConnections();
  webhook?.close();
  await server?.stop();
});

describe('a webhook that injects a sidecar and rewrites an image', () => {
  const CONTAINERS = '/spec/template/spec/containers';
  const deployment = (name: string) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, labels: { inject: 'yes' } },
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image: 'web:1' }] },
      },
    },
  });
  const imagesOf = (object: any) => object.spec.template.spec.containers.map(({ image }: any) => image);

  function mutate({ uid, object }: any) {
    const { containers } = object.spec.template.spec;
    const sidecar = containers.some(({ name }: any) => name === 'proxy')
      ? []
      : [{ name: 'proxy', image: 'proxy:1' }];
    const value = [...sidecar, ...containers].map((item) => ({
      ...item,
      image: item.image.replace(/^(?:mirror\/)?/, 'mirror/'),
    }));
    const patch = btoa(JSON.stringify([{ op: 'replace', path: CONTAINERS, value }]));
    return { uid, allowed: true, patchType: 'JSONPatch', patch };
  }

  beforeAll(async () => {
    const cert = readFileSync(server.caFile);
    webhook = createServer({ cert, key: readFileSync(server.keyFile) }, async (incoming, outgoing) => {
      const { request, ...review } = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
      outgoing
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ ...review, response: mutate(request) }));
    });
    await new Promise<void>((done) => webhook.listen(0, '127.0.0.1', done));
    const url = `https://127.0.0.1:${(webhook.address() as AddressInfo).port}`;
    await server.reconcile({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name: 'inject' },
      webhooks: [
        {
          name: 'inject.example.com',
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { url, caBundle: cert.toString('base64') },
          objectSelector: { matchLabels: { inject: 'yes' } },
          rules: [
            {
              operations: ['CREATE', 'UPDATE'],
              apiGroups: ['apps'],
              apiVersions: ['v1'],
              resources: ['deployments'],
            },
          ],
        },
      ],
    });
    await until(
      'the webhook to be called',
      async () => imagesOf(accepted(await server.create(deployment('probe'), '?dryRun=All'))).length === 2,
    );
  });

  test.each<Method>(['put', 'patch', 'apply'])('settles after one %s, with a token', async (method) => {
    let desired = deployment(`by-${method}`);
    let token: string | undefined;
    async function settle(action: string) {
      const live = await server.get(desired);
      const plan = planBy(method, desired, live, { fieldManager: US, token });
      const stored = await carryOut(server, method, plan, live);
      token = updateToken(desired, stored, { fieldManager: US });
      expect([plan.action, planBy(method, desired, stored, { fieldManager: US, token }).action]).toEqual([
        action,
        'none',
      ]);
      return stored;
    }

    const created = await settle('create');
    expect(imagesOf(created)).toEqual(['mirror/proxy:1', 'mirror/web:1']);
    // The sidecar needs no token. The image does.
    expect(planBy(method, desired, created, {}).changes.map(({ path }: any) => path)).toEqual([
      'spec.template.spec.containers[1].image',
    ]);

    desired = edited(desired, { set: { [`${CONTAINERS}/0/image`]: 'web:2' } });
    expect(imagesOf(await settle('update'))).toEqual(['mirror/proxy:1', 'mirror/web:2']);
    await server.tamper(desired, (live) =>
      Object.assign(live.spec.template.spec.containers[1], { image: 'other:1' }),
    );
    expect(imagesOf(await settle('update'))).toEqual(['mirror/proxy:1', 'mirror/web:2']);
  });
});

test('the rules for 1.35 to 1.37 hold on this server, as far as it has their gates', async () => {
  const options = { serverVersion: '1.37' };
  const rows = availableOn(server.minor);
  expect(rows.length).toBeGreaterThan(server.minor >= 34 ? 7 : 1);
  for (const { name, desired, servedAs, setByServer, change, action } of rows) {
    // An older server has the same struct under an alpha or beta version.
    const served = (object: any) => ({
      ...object,
      apiVersion: servedAs?.[server.minor >= 34 ? 1 : 0] ?? object.apiVersion,
    });
    const reply = accepted(
      await server.create(served(planUpdate(desired, undefined, options).object), `?fieldManager=${US}`),
    );
    const live = { ...reply, apiVersion: desired.apiVersion };
    expect(contentOf(edited(live, { unset: setByServer })), name).toEqual(
      contentOf(applyDefaults(desired, options)),
    );
    expect([planUpdate(desired, live, options).action, planUpdate(desired, live).action], name).toEqual([
      'none',
      'none',
    ]);
    if (!change) continue;
    const { status } = await server.replace(
      served(edited(await server.get(served(desired)), change)),
      '?dryRun=All',
    );
    const planned = planUpdate(edited(desired, change), live, options).action;
    expect([planned, status], name).toEqual([action, action === 'update' ? 200 : 422]);
  }
});
