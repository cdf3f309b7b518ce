// A node with real packets. Every namespace is the lab's own, and every address is a documentation address.
//
//     pod1 … pod4 ──┐                  ┌── world: remote pods, the other node, outside hosts
//                   ├────── node ──────┘
//     on1, on2 ── a bridge
//
// `spare` has no links. A script is loaded there to compare it with what the node holds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  LOCAL_PODS,
  OTHER_NODE,
  OUTSIDE,
  OWN_NODE,
  PORTS,
  REMOTE_PODS,
} from '../../support/node-clusters.js';

export const BRIDGED_PODS = [
  ['192.0.2.65', '2001:db8::41'],
  ['192.0.2.66', '2001:db8::42'],
];

export interface Probe {
  from: string;
  to: string;
  protocol: string;
  port: number;
  /** Whether it should be answered. The lab waits for those that should. */
  allowed: boolean;
  /** The first probe with this name opens a connection, and later ones use it. */
  flow?: string;
}

/** `arrived` reached the server but got no reply. */
export type Outcome = 'answered' | 'arrived' | 'lost';

const HOSTS: Record<string, string[]> = {
  ...Object.fromEntries(LOCAL_PODS.map((addresses, index) => [`pod${index + 1}`, addresses])),
  ...Object.fromEntries(BRIDGED_PODS.map((addresses, index) => [`on${index + 1}`, addresses])),
  world: [...REMOTE_PODS, OTHER_NODE, ...OUTSIDE].flat(),
};
const RANGES = ['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '2001:db8::/32'];
const isBridged = (host: string) => host.startsWith('on');

export type Lab = Awaited<ReturnType<typeof startLab>>;

export async function startLab() {
  const child = spawn('python3', [join(import.meta.dirname, 'lab.py')], {
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(child, 'spawn');
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function request(name: string, values: object) {
    child.stdin.write(`${JSON.stringify([name, values])}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error('The lab has ended. It needs python3, nft and ip: run `npm run test:kernel`.');
    return JSON.parse(value);
  }

  /** Runs shell commands in one of the lab's namespaces, and throws if one fails. */
  async function run(script: string, input = '', where = 'node'): Promise<string> {
    const { status, stdout, stderr } = await request('run', { where, script, input });
    if (status !== 0) throw new Error(`${script}: ${stderr.slice(0, 2000)}`);
    return stdout;
  }

  await request('create', { names: ['node', 'spare', ...Object.keys(HOSTS)] });
  await connect(run);
  const addresses = Object.entries({ ...HOSTS, node: OWN_NODE }).flatMap(([host, list]) =>
    list.map((address) => [address, host]),
  );
  await request('listen', { addresses: Object.fromEntries(addresses), ports: PORTS });

  const send = (probes: Probe[], patience = 10): Promise<Outcome[]> => request('send', { probes, patience });
  return {
    run,
    send,
    load: (text: string, where = 'node') => run('nft -f -', text, where),
    list: async (where = 'node') => sortedListing(await run('nft --json list ruleset', '', where)),
    /** The probes that did not end as they should, each with its outcome. */
    async mismatches(probes: Probe[], patience?: number) {
      const outcomes = await send(probes, patience);
      return probes
        .map((probe, index) => ({ ...probe, outcome: outcomes[index] }))
        .filter(({ allowed, outcome }) => outcome !== (allowed ? 'answered' : 'lost'));
    },
    async forgetNeighbours() {
      for (const host of ['node', ...Object.keys(HOSTS)]) await run('ip neigh flush all', '', host);
    },
    async stop() {
      child.stdin.end();
      if (child.exitCode === null) await once(child, 'exit');
    },
  };
}

async function connect(run: (script: string, input: string, where: string) => Promise<string>) {
  const ip = (where: string, commands: string[]) => run('ip -batch -', `${commands.join('\n')}\n`, where);
  const hosts = Object.keys(HOSTS);
  for (const host of ['node', ...hosts])
    await run('echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad; ip link set lo up', '', host);
  await run(
    [
      'echo 1 > /proc/sys/net/ipv4/ip_forward',
      'echo 1 > /proc/sys/net/ipv6/conf/all/forwarding',
      'ip link add name bridge0 up type bridge mcast_snooping 0',
      ...hosts.map((host) => `ip link add name ${host} up type veth peer name eth0 netns "$NS_${host}"`),
    ].join('\n'),
    '',
    'node',
  );
  const addAll = (addresses: string[], link: string) =>
    addresses.map((address) => `address add ${address} dev ${link}`);
  for (const host of hosts) {
    const neighbours = isBridged(host) ? BRIDGED_PODS.flat().filter((one) => !HOSTS[host].includes(one)) : [];
    await ip(host, [
      'link set eth0 up',
      ...addAll(HOSTS[host], 'eth0'),
      ...[...OWN_NODE, ...neighbours].map((address) => `route add ${address} dev eth0`),
      ...RANGES.map((range) => `route add ${range} via ${OWN_NODE[range.includes(':') ? 1 : 0]} dev eth0`),
    ]);
  }
  const linkOf = (host: string) => (isBridged(host) ? 'bridge0' : host);
  await ip('node', [
    ...hosts.filter(isBridged).map((host) => `link set ${host} master bridge0`),
    ...[...new Set(hosts.map(linkOf))].flatMap((link) => addAll(OWN_NODE, link)),
    ...hosts.flatMap((host) => HOSTS[host].map((address) => `route add ${address} dev ${linkOf(host)}`)),
  ]);
}

/** What `nft list` shows, without handles, counts, or the order in which objects and elements were added. */
function sortedListing(json: string): string[] {
  const rulesByChain = new Map<string, number>();
  const hide = (key: string, value: unknown) =>
    ['handle', 'packets', 'bytes'].includes(key) ? undefined : value;
  return JSON.parse(json, hide)
    .nftables.filter(({ metainfo }) => !metainfo)
    .map((item) => {
      const { rule, set, map } = item;
      if (rule) {
        rule.position = rulesByChain.get(rule.chain) ?? 0;
        rulesByChain.set(rule.chain, rule.position + 1);
      }
      const holder = set ?? map;
      if (holder?.elem) holder.elem = holder.elem.map((element) => JSON.stringify(element)).sort();
      return JSON.stringify(item);
    })
    .sort();
}
