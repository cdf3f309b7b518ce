// Seeded random clusters whose workloads have live pods, and policies that tell those pods apart.
import { namespace, networkPolicy, pod, workload } from './policy-objects.js';
import { POD_NAME } from './policy-services.js';

export const LIVE_PORTS = [80, 81, 82];
export const LIVE_OUTSIDE = ['10.0.0.200', '10.0.3.200', '192.0.2.1', 'fd00::ffff'];

/** Draws from a seed, so that a failure can be replayed. */
export function liveClusters(seed: number) {
  let state = seed * 7919 + 1;
  const below = (bound: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = <T>(...choices: T[]): T => choices[below(choices.length)] as T;
  const some = <T>(least: number, most: number, make: (index: number) => T): T[] =>
    Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index));

  const isDualStack = below(4) === 0;
  let hosts = 0;
  const ips = () => [`10.0.${below(4)}.${++hosts}`, ...(isDualStack ? [`fd00:${below(2)}::${hosts}`] : [])];
  const ports = () => [{ name: 'http', containerPort: pick(80, 80, 81) }];
  const objects: any[] = [namespace('x', { team: 'a' }), namespace('y', { team: 'b' })];
  const workloadsByPod = new Map<string, string>();
  for (const name of some(2, 7, (index) => `w${index}`)) {
    const [space, kind, app, own] = [
      pick('x', 'y'),
      pick('StatefulSet', 'Deployment'),
      pick('a', 'b', 'c'),
      ports(),
    ];
    if (below(4) > 0) objects.push(workload(`${space}/${name}`, { kind, labels: { app }, ports: own }));
    for (const id of some(1, pick(2, 2, 7), (index) => `${name}-${index}`)) {
      const labels = { app, ...(kind === 'StatefulSet' && { [POD_NAME]: id }) };
      const isBare = below(8) === 0;
      objects.push(
        pod(`${space}/${id}`, {
          labels,
          ips: ips(),
          ports: below(5) ? own : ports(),
          ...(!isBare && { owner: `${kind}/${name}` }),
        }),
      );
      workloadsByPod.set(`Pod/${space}/${id}`, isBare ? `Pod/${space}/${id}` : `${kind}/${space}/${name}`);
    }
  }

  const notIn = (key: string, value: string) => ({
    matchExpressions: [{ key, operator: 'NotIn', values: [value] }],
  });
  const pods = () =>
    pick<object>({}, { matchLabels: { app: pick('a', 'b') } }, notIn('app', 'c'), {
      matchLabels: { [POD_NAME]: `w${below(3)}-${below(2)}` },
    });
  const namespaces = () => pick<object>({}, { matchLabels: { team: pick('a', 'b') } }, notIn('team', 'a'));
  const cidr = () =>
    pick(
      '0.0.0.0/0',
      '0.0.0.0/1',
      '128.0.0.0/1',
      '10.0.0.0/16',
      `10.0.${below(4)}.0/24`,
      `10.0.${below(4)}.0/29`,
      `fd00:${below(2)}::/64`,
    );
  const peer = () =>
    pick<object>(
      { podSelector: pods() },
      { namespaceSelector: namespaces(), podSelector: pods() },
      { ipBlock: { cidr: cidr() } },
    );
  // Some lists are long, so that rules overlap.
  const rules = (field: string) =>
    some(0, pick(2, 2, 8), () => ({
      [field]: some(1, 3, peer),
      ports: some(0, 2, () => ({ port: pick<number | string>(...LIVE_PORTS, 'http') })),
    }));
  const adminRules = (field: string) =>
    some(0, pick(2, 8), () => ({
      action: pick('Accept', 'Deny', 'Pass'),
      [field]: some(1, 2, () =>
        field === 'to' && below(2)
          ? { networks: [cidr()] }
          : { pods: { namespaceSelector: namespaces(), podSelector: pods() } },
      ),
      ...(below(2) && { protocols: [{ tcp: { destinationPort: { number: pick(...LIVE_PORTS) } } }] }),
    }));
  let policies = 0;
  const policyIn = (space: string) =>
    networkPolicy(`${space}/p${policies++}`, {
      podSelector: pods(),
      ingress: rules('from'),
      egress: rules('to'),
    });
  const policy = (): object =>
    below(4) > 0
      ? policyIn(pick('x', 'y'))
      : {
          kind: 'ClusterNetworkPolicy',
          metadata: { name: `p${policies++}` },
          spec: {
            tier: pick('Admin', 'Baseline'),
            priority: policies,
            subject: { namespaces: namespaces() },
            ingress: adminRules('from'),
            egress: adminRules('to'),
          },
        };
  return { objects, workloadsByPod, policies: some(0, 4, policy), policy, policyIn };
}
