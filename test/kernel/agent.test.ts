import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';
import { networkPolicy, pod } from '../support/policy-objects.js';
import { inFreshNamespace } from './namespace.js';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
  project.copy('docs/examples');
});
afterAll(() => project?.remove());

const podAt = (last: number) => pod(`shop/p${last}`, { ips: [`192.0.2.${last}`], spec: { nodeName: 'one' } });
const FILES = {
  'cluster.json': JSON.stringify({ kind: 'List', items: [podAt(1), networkPolicy('shop/deny')] }),
  events: `${JSON.stringify({ type: 'ADDED', object: podAt(2) })}\n`,
};
const agent = (flags = '') =>
  `${process.execPath} ${project.bin('tsx')} ${project.path('docs/examples/agent/main.ts')} ${flags} one cluster.json`;
const LIST_PODS = 'nft list set inet kube_policy ingress_namespace_pods_ipv4';
const BOTH_PODS = 'elements = { 192.0.2.1, 192.0.2.2 }';

test('by default the example agent only prints, and what it prints loads', () => {
  const commands = [
    `${agent()} < events > printed`,
    'test -z "$(nft list ruleset)"',
    'nft -f printed',
    LIST_PODS,
  ];
  expect(inFreshNamespace(commands, FILES).stdout).toContain(BOTH_PODS);
});

test('with --load it loads, and loads the whole script again after a transaction fails', () => {
  const spoil = 'until nft delete table inet kube_policy 2> /dev/null; do sleep 0.1; done';
  const { stdout, stderr } = inFreshNamespace(
    [`(timeout 60 sh -c '${spoil}'; cat events) | ${agent('--load')}`, LIST_PODS],
    FILES,
  );
  expect(stderr).toContain('No such file or directory');
  expect(stdout).toContain(BOTH_PODS);
});
