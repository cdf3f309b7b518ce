// The labels of the pods that a real kube-controller-manager makes, from a template that sets the controller's own.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type ApiServer, startApiServer, until } from '../support/api-server.js';
import { object } from '../support/bundle-objects.js';
import { startControllers } from '../support/controller-manager.js';
import { modelOf, networkPolicy } from '../support/policy-objects.js';
import { POD_INDEX, POD_NAME } from '../support/policy-services.js';
import { accepted } from '../support/update-server.js';

let server: ApiServer;
let stopControllers: () => Promise<void>;

beforeAll(async () => {
  server = await startApiServer();
  stopControllers = startControllers(server, ['deployment', 'replicaset', 'statefulset', 'daemonset']);
  accepted(await server.create(object('v1', 'ServiceAccount', 'default')));
  accepted(await server.create(object('v1', 'Node', 'n1')));
  const untainted = { spec: { taints: null } };
  accepted(await server.send('PATCH', '/api/v1/nodes/n1', untainted, 'application/merge-patch+json'));
});
afterAll(async () => {
  await stopControllers?.();
  await server?.stop();
});

test.concurrent.each([
  ['Deployment', 'pod-template-hash', 'a'],
  ['StatefulSet', POD_NAME, 'b'],
  ['StatefulSet', POD_INDEX, 'c'],
  ['StatefulSet', 'controller-revision-hash', 'd'],
  ['DaemonSet', 'controller-revision-hash', 'e'],
  ['DaemonSet', 'pod-template-generation', 'f'],
])('a %s replaces %s, and the model warns of that', async (kind, key, name) => {
  const template = {
    metadata: { labels: { name, [key]: '77' } },
    spec: { containers: [{ name: 'a', image: 'a:1' }] },
  };
  const workload = object('apps/v1', kind, name, { spec: { selector: { matchLabels: { name } }, template } });
  accepted(await server.create(workload));
  let pods: any[] = [];
  await until(`a pod of ${name}`, async () => {
    pods = (await server.send('GET', `/api/v1/namespaces/default/pods?labelSelector=name=${name}`)).body
      .items;
    return pods.length > 0;
  });

  const policy = networkPolicy('default/closed', { podSelector: { matchLabels: { [key]: '77' } } });
  const ingressOf = (given: object, to: string) =>
    modelOf([given, policy]).check({ from: '192.0.2.1', to, port: 80 }).ingress;
  const [pod] = pods;
  expect(ingressOf({ ...pod, kind: 'Pod' }, `Pod/default/${pod.metadata.name}`).allowed).toBe(true);
  expect(ingressOf(workload, `default/${name}`)).toMatchObject({
    allowed: false,
    caveats: ['runtime-label'],
  });
});
