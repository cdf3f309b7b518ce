import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { createNftRuleset } from '../../../src/nftables/index.js';
import { createNodeFeed } from '../../../src/span/index.js';
import {
  LENIENT,
  LOCAL_PODS,
  OTHER_NODE,
  OUTSIDE,
  OWN_NODE,
  REMOTE_PODS,
} from '../../support/node-clusters.js';
import {
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  networkPolicy,
  pod,
} from '../../support/policy-objects.js';
import { deleted, modified } from '../../support/watch-events.js';
import { BRIDGED_PODS, type Lab, startLab } from './lab.js';

let lab: Lab;
beforeAll(async () => {
  lab = await startLab();
});
beforeEach(() => lab.load('flush ruleset'));
afterAll(() => lab?.stop());

const [A, B] = LOCAL_PODS;
const [REMOTE] = REMOTE_PODS;
const [STRANGER] = OUTSIDE;
const SERVICE = ['203.0.113.100', '2001:db8:2::100'];
const local = (name: string, ips: string[], parts = {}) =>
  pod(`shop/${name}`, { ips, spec: { nodeName: 'one' }, ...parts });
const remote = (name: string, ips: string[], parts = {}) =>
  pod(`shop/${name}`, { ips, spec: { nodeName: 'two' }, ...parts });
const PODS = [local('a', A), local('b', B), remote('remote', REMOTE)];
const policyOf = (name: string, spec: object) =>
  networkPolicy(`shop/${name}`, { podSelector: app(name), ...spec });
const isolate = (name: string, ...policyTypes: string[]) => policyOf(name, { policyTypes });
const onPorts = (...ports: unknown[]) => ({ ports: ports.map((port) => ({ port })) });
const fromAll = (action: string, rest = {}) => ({
  ingress: [{ action, from: [{ namespaces: {} }], ...rest }],
});

/** A probe for each address family. */
const probes =
  (allowed: boolean) =>
  (from: string[], to: string[], port = 80, protocol = 'TCP', flow?: string) =>
    [0, 1].map((family) => ({
      from: from[family],
      to: to[family],
      port,
      protocol,
      allowed,
      flow: flow && flow + family,
    }));
const [passes, fails] = [probes(true), probes(false)];
const expectPackets = async (...lists) => expect(await lab.mismatches(lists.flat())).toEqual([]);

/** Loads the ruleset for these objects, and gives a function that loads the changes of some events. */
async function enforce(objects: object[], options?: object) {
  const feed = createNodeFeed(collectResources(objects), LENIENT);
  const ruleset = createNftRuleset(feed.snapshot('one'), options);
  await lab.load(ruleset.script());
  const textFor = (...events) =>
    ruleset.apply(feed.apply(events).find(({ node }) => node === 'one')?.messages ?? []);
  return { ruleset, textFor, apply: (...events) => lab.load(textFor(...events)) };
}

/** A Service for one pod as kube-proxy makes it, with every client masqueraded. */
const addService = (backend: string[]) =>
  lab.load(`table inet proxy {
    chain services {
      type nat hook prerouting priority dstnat
      ip daddr ${SERVICE[0]} dnat ip to ${backend[0]}
      ip6 daddr ${SERVICE[1]} dnat ip6 to ${backend[1]}
    }
    chain clients { type nat hook postrouting priority srcnat; ct status dnat masquerade; }
  }`);

describe('where packets are seen', () => {
  test('same node: both sides must allow', async () => {
    await enforce([
      ...PODS,
      policyOf('a', { egress: [onPorts(80, 81)] }),
      policyOf('b', { ingress: [onPorts(81, 82)] }),
    ]);
    await expectPackets(fails(A, B, 80), passes(A, B, 81), fails(A, B, 82));
  });

  test("hooks: a pod's packets to its own node meet its egress policies", async () => {
    await enforce([...PODS, policyOf('a', { egress: [onPorts(80)] })]);
    await expectPackets(passes(A, OWN_NODE, 80), fails(A, OWN_NODE, 81));
  });

  test("hooks: both sides see a Service's real pod and the real, masqueraded client", async () => {
    const [to, from] = ['b', 'a'].map((name) => [{ podSelector: app(name) }]);
    await enforce([...PODS, policyOf('a', { egress: [{ to }] }), policyOf('b', { ingress: [{ from }] })]);
    await addService(B);
    await expectPackets(passes(A, SERVICE), fails(STRANGER, SERVICE), fails(REMOTE, SERVICE));
  });

  test('an isolated pod reaches itself through a Service', async () => {
    await enforce([...PODS, isolate('a', 'Ingress', 'Egress')]);
    await addService(A);
    await expectPackets(passes(A, SERVICE), fails(B, SERVICE));
  });

  test('own node: it skips NetworkPolicies, but not an admin rule that fails closed', async () => {
    const { apply } = await enforce([...PODS, isolate('a', 'Ingress')]);
    await expectPackets(passes(OWN_NODE, A), fails(OTHER_NODE, A));
    await apply(modified(adminPolicy('unreadable', 1, { ingress: [{ action: 'Deny', from: [{}] }] })));
    await expectPackets(fails(OWN_NODE, A));
  });

  test('an address that no local pod has is left alone', async () => {
    await enforce([...PODS, networkPolicy('shop/all', { policyTypes: ['Ingress', 'Egress'] })]);
    await expectPackets(passes(REMOTE, OWN_NODE), passes(OWN_NODE, REMOTE), passes(REMOTE, LOCAL_PODS[2]));
  });

  test('a bridge: its pods are filtered only if bridged packets are passed to the IP hooks', async () => {
    const [first, second] = BRIDGED_PODS;
    const setBridgeCalls = (value: number) =>
      lab.run(
        `cd /proc/sys/net/bridge; echo ${value} | tee bridge-nf-call-iptables bridge-nf-call-ip6tables`,
      );
    await enforce([local('a', first), local('b', second), policyOf('b', { ingress: [onPorts(80)] })]);
    await setBridgeCalls(0);
    await expectPackets(passes(first, second, 81));
    await setBridgeCalls(1);
    await lab.forgetNeighbours();
    await expectPackets(passes(first, second, 80), fails(first, second, 81));
  });
});

describe('packets that no rule names', () => {
  test('replies pass although both pods are isolated the other way', async () => {
    await enforce([...PODS, isolate('a', 'Ingress'), isolate('b', 'Egress')]);
    await expectPackets(
      ...['TCP', 'UDP', 'SCTP', 'ICMP'].flatMap((one) => [passes(A, B, 80, one), fails(B, A, 80, one)]),
    );
  });

  test('neighbour discovery passes, or an isolated pod would have no IPv6', async () => {
    const { ruleset } = await enforce([...PODS, policyOf('a', { egress: [onPorts(80)] })]);
    await lab.forgetNeighbours();
    await expectPackets(passes(A, REMOTE));
    await lab.load(ruleset.script().replace(/^.*icmpv6.*\n/gm, ''));
    await lab.forgetNeighbours();
    await expectPackets(passes(A, REMOTE)[0], fails(A, REMOTE)[1]);
    await lab.forgetNeighbours();
  });

  test('ICMP matches only a rule that has every port of all three protocols', async () => {
    const ports = [{ protocol: 'TCP' }, { protocol: 'UDP' }];
    await enforce([...PODS, policyOf('a', { ingress: [{}] }), policyOf('b', { ingress: [{ ports }] })]);
    await expectPackets(
      passes(REMOTE, A, 0, 'ICMP'),
      fails(REMOTE, B, 0, 'ICMP'),
      passes(REMOTE, B, 1, 'UDP'),
    );
  });
});

describe('order', () => {
  test('equal priorities go by name, not by key', async () => {
    await enforce([
      ...PODS,
      adminPolicy('z', 1, fromAll('Allow')),
      clusterPolicy('a', 'Admin', 1, fromAll('Deny')),
    ]);
    await expectPackets(fails(REMOTE, A));
  });

  test('Pass goes on to NetworkPolicies, and allows in the baseline, which an isolated pod never reaches', async () => {
    const ports = (...numbers: number[]) => ({
      protocols: numbers.map((number) => ({ tcp: { destinationPort: { number } } })),
    });
    await enforce([
      ...PODS,
      clusterPolicy('first', 'Admin', 1, fromAll('Pass', ports(80, 81, 82))),
      clusterPolicy('second', 'Admin', 2, fromAll('Deny')),
      policyOf('a', { ingress: [onPorts(80, 83)] }),
      clusterPolicy('third', 'Baseline', 1, fromAll('Pass', ports(81))),
      baselinePolicy(fromAll('Deny')),
    ]);
    await expectPackets(passes(REMOTE, A, 80), fails(REMOTE, A, 81), fails(REMOTE, A, 83));
    await expectPackets(fails(REMOTE, B, 80), passes(REMOTE, B, 81));
  });

  test('a pod can have more policies than the kernel allows nested jumps', async () => {
    const policies = Array.from({ length: 40 }, (_, index) =>
      adminPolicy(`p${index}`, index, fromAll('Pass', { ports: [{ portNumber: { port: 1 } }] })),
    );
    await enforce([...PODS, ...policies, adminPolicy('last', 99, fromAll('Deny'))]);
    await expectPackets(passes(REMOTE, A, 1), fails(REMOTE, A, 80));
  });

  test('an except hides no later peer, rule or policy', async () => {
    const allBut = ['0.0.0.0/0', '::/0'].map((cidr, family) => ({
      ipBlock: { cidr, except: [['192.0.2.0/24', '2001:db8::/64'][family]] },
    }));
    await enforce([
      ...PODS,
      policyOf('a', { ingress: [{ from: allBut }, { from: [{ podSelector: app('remote') }] }] }),
    ]);
    await expectPackets(passes(STRANGER, A), passes(REMOTE, A), fails(B, A));
  });

  test("a port name is the destination's first port that fits, also beside networks", async () => {
    const ports = [81, 82].map((containerPort) => ({ name: 'http', containerPort }));
    const egress = [
      { action: 'Deny', to: [{ networks: ['0.0.0.0/0', '::/0'] }], ports: [{ namedPort: 'http' }] },
    ];
    await enforce([local('a', A), remote('remote', REMOTE, { ports }), adminPolicy('deny', 1, { egress })]);
    await expectPackets(fails(A, REMOTE, 81), passes(A, REMOTE, 82), passes(A, STRANGER, 81));
  });

  test('domainNames match no packet', async () => {
    const egress = [{ action: 'Allow', to: [{ domainNames: ['*.example.com'] }] }];
    await enforce([...PODS, isolate('a', 'Egress'), adminPolicy('names', 1, { egress })]);
    await expectPackets(fails(A, STRANGER));
  });
});

describe('change', () => {
  test.each([
    { established: 'keep', later: passes },
    { established: 'recheck', later: fails },
  ])('open connections under $established, once no policy allows them', async ({ established, later }) => {
    const flows = (outcome) => ['TCP', 'UDP'].map((one) => outcome(REMOTE, A, 80, one, established + one));
    const { apply } = await enforce([...PODS, isolate('a', 'Egress')], { established });
    await expectPackets(...flows(passes));
    await apply(modified(isolate('a', 'Ingress', 'Egress')));
    await expectPackets(...flows(later), fails(REMOTE, A));
  });

  test.each([
    { established: 'keep', later: passes },
    { established: 'recheck', later: fails },
  ])(
    "a reused address is right once the old pod has gone; the old pod's flow under $established",
    async ({ established, later }) => {
      const rules = (name: string, port: number) => ({
        from: [{ podSelector: app(name) }],
        ports: [{ port, protocol: 'UDP' }],
      });
      const { apply } = await enforce(
        [
          ...PODS,
          policyOf('a', {
            ingress: [
              rules('remote', 80),
              rules('next', 81),
              { from: [{ podSelector: {} }], ...onPorts(82) },
            ],
          }),
        ],
        { established },
      );
      await expectPackets(passes(REMOTE, A, 80, 'UDP', `reused ${established}`));
      await apply(modified(remote('next', REMOTE)));
      await apply(deleted(remote('remote', REMOTE)));
      await expectPackets(fails(REMOTE, A, 80, 'UDP'), passes(REMOTE, A, 81, 'UDP'), passes(REMOTE, A, 82));
      await expectPackets(later(REMOTE, A, 80, 'UDP', `reused ${established}`));
    },
  );

  test('a new pod is open until its address is in its status', async () => {
    const { apply } = await enforce([local('a', []), isolate('a', 'Ingress')]);
    await expectPackets(passes(REMOTE, A));
    await apply(modified(local('a', A)));
    await expectPackets(fails(REMOTE, A));
  });

  /** Sends first packets for as long as the transactions take, and gives the outcomes on a port that is allowed and on one that is not. */
  async function outcomesDuring(texts: string[], patience?: number) {
    const loads = texts.map((text) => `nft -f - <<'END'\n${text}END\n`).join('');
    const job = (
      await lab.run(
        'job=$(mktemp); cat > $job; (sh -e $job; echo $? > $job.status) > /dev/null 2>&1 & echo $job',
        loads,
      )
    ).trim();
    const outcomes = { allowed: new Set(), denied: new Set() };
    const burst = Array.from({ length: 20 }, () => [
      passes(REMOTE, A, 80, 'SCTP'),
      fails(REMOTE, A, 81, 'SCTP'),
    ]).flat(2);
    let status = '';
    while (status === '') {
      for (const [index, outcome] of (await lab.send(burst, patience)).entries())
        outcomes[burst[index].allowed ? 'allowed' : 'denied'].add(outcome);
      status = await lab.run(`if test -s ${job}.status; then cat ${job}.status; rm ${job} ${job}.status; fi`);
    }
    expect(status).toBe('0\n');
    return outcomes;
  }

  const sctp = (...ports: number[]) => ({
    ingress: [{ from: [{ podSelector: {} }], ports: ports.map((port) => ({ port, protocol: 'SCTP' })) }],
  });
  const repeat = (make: (round: number) => string[]) =>
    Array.from({ length: 15 }, (_, round) => make(round)).flat();

  test('pod events and edits of rules lose no packet and leak none', async () => {
    const { textFor } = await enforce([...PODS, policyOf('a', sctp(80))]);
    const replica = local('replica', LOCAL_PODS[2], { labels: { app: 'a' } });
    await expectPackets(passes(REMOTE, A, 80, 'SCTP'));
    const texts = repeat((round) =>
      [modified(replica), modified(policyOf('a', sctp(80, 90 + round))), deleted(replica)].map((event) =>
        textFor(event),
      ),
    );
    expect(await outcomesDuring(texts)).toEqual({
      allowed: new Set(['answered']),
      denied: new Set(['lost']),
    });
  });

  test('atomic is not lossless, but reloads and policies that move between maps leak nothing', async () => {
    const { ruleset, textFor } = await enforce([
      ...PODS,
      { ...policyOf('a', sctp(80)), metadata: { namespace: 'shop', name: 'z' } },
    ]);
    const earlier = policyOf('a', sctp(82));
    const { allowed, denied } = await outcomesDuring(
      repeat(() => [textFor(modified(earlier)), textFor(deleted(earlier)), ruleset.script()]),
      0.05,
    );
    expect([allowed.has('answered'), denied]).toEqual([true, new Set(['lost'])]);
  });
});
