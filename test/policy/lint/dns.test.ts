import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { lintPolicies } from '../../../src/policy/index.js';
import { networkPolicy, workload } from '../../support/policy-objects.js';
import { controller, POD_NAME } from '../../support/policy-services.js';

const codesOf = (...objects: object[]) => lintPolicies(collectResources(objects)).map(({ code }) => code);
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } });
const DNS = [{ protocol: 'UDP', port: 53 }];
const BLOCKED = ['dns-blocked'];

describe('DNS over IPv6', () => {
  const INTERNET = [block('0.0.0.0/0', '10.0.0.0/8'), block('::/0')];
  const podAt = (podIP: string) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace: 'shop', name: 'web' },
    status: { podIP },
  });

  test.each<[string, object, object[], string[]]>([
    ['only IPv6 blocks', workload('shop/web'), [block('::/0')], []],
    ['IPv6 pods', podAt('fd00::2'), INTERNET, []],
    ['IPv4 pods', podAt('10.1.0.2'), [block('::/0')], BLOCKED],
    ['blocks of both families', workload('shop/web'), INTERNET, BLOCKED],
  ])('with %s', (_, client, to, codes) => {
    expect(codesOf(client, networkPolicy('shop/out', { egress: [{ to }] }))).toEqual(codes);
  });
});

test('a rule for DNS on the DNS pods may name a public range of pods', () => {
  const server = workload('kube-system/coredns', { labels: { 'k8s-app': 'kube-dns' } });
  const from = [block('2001:db8::/32')];
  expect(codesOf(server, networkPolicy('kube-system/in', { ingress: [{ from, ports: DNS }] }))).toEqual([]);
  expect(codesOf(server, networkPolicy('kube-system/in', { ingress: [{ from }] }))).toEqual(BLOCKED);
});

test.each<[object, string, string[]]>([
  [{}, 'db-0', []],
  [{}, 'db-1', BLOCKED],
  [{ ordinals: { start: 1 } }, 'db-1', []],
  [{ replicas: 1 }, 'db-0', []],
  [{ replicas: 2 }, 'db-0', BLOCKED],
])('only the replicas that exist need DNS: %j, with DNS for %s', (spec, name, codes) => {
  const podSelector = { matchLabels: { [POD_NAME]: name } };
  const policies = [
    networkPolicy('shop/all', { egress: [{ ports: [{ port: 443 }] }] }),
    networkPolicy('shop/one', { podSelector, egress: [{ ports: DNS }] }),
  ];
  expect(codesOf(controller('StatefulSet', 'shop/db', spec), ...policies)).toEqual(codes);
});
