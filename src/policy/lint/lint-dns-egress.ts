import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { type AddressSet, holdsAddress, type IpFamily, rangesOf } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { withIndexedTiers } from '../connections/tier-index.js';
import { allowedBySide, newTrace } from '../evaluate/evaluate.js';
import { type EvaluationContext, type Side, sideOf } from '../evaluate/side.js';
import { dependsOnUnmodelled } from '../evaluate/unmodelled.js';
import { behaviourOf } from '../model/behaviour.js';
import {
  changeTemplate,
  describedPod,
  entityEndpoint,
  includesAddress,
  type NameServers,
  type Namespace,
  nameOf,
  outsideEndpoint,
  type PodOrWorkload,
  type PodTemplate,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { hasPart, upperBoundOf } from '../model/peers.js';
import { compareRules, compareTiers, type Policy, type Rule } from '../model/policy.js';
import { intersectPorts, type PortSet, portRange, uniteAllPorts } from '../model/port-set.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { printSome } from '../print/print-peer.js';
import { firstAddressOf } from './covering.js';
import {
  commonPodRange,
  DNS_PORT,
  type DnsPod,
  type DnsServers,
  findDnsServers,
  linkLocal,
  privateRanges,
} from './dns-servers.js';
import type { LintContext } from './lint-context.js';
import { allowsPort, singlesOutUdpPorts } from './rule-ports.js';

/** The policy that denies a pod's DNS. */
interface Blocker {
  readonly policy: string;
  readonly path: string;
  /** Whether the pod is isolated with no egress rule at all. */
  readonly allowsNothing: boolean;
}

/** Something to which a query could go. */
interface Target {
  readonly endpoint: ResolvedEndpoint;
  readonly ports: readonly number[];
}

/**
 * Pods whose egress to the cluster's DNS is denied. A pod with no egress rule at all needs no DNS, so it is
 * reported only if no isolated pod of its namespace can reach DNS.
 */
export function lintDnsEgress(context: LintContext): InputProblem[] {
  const governsEgress = ({ egress, isolators }: Policy): boolean =>
    egress.length > 0 || isolators.some(({ direction }) => direction === 'egress');
  if (!context.policies.some(governsEgress)) return [];
  const servers = findDnsServers(context);
  const behaviour = behaviourOf(context.cluster.content.plugin);
  const indexed = withIndexedTiers({ cluster: context.cluster, behaviour });
  const { cluster } = indexed;
  const blockerOf = memoize(blockerFinder(indexed, servers));
  const isServer = new Set(servers.given.map(({ template }) => template));
  const { workloads, pods } = cluster.content;

  const blocked: { client: PodOrWorkload; blocker: Blocker }[] = [];
  const resolving = new Set<Namespace>();
  for (const client of [...workloads, ...pods.filter(({ finished }) => !finished)]) {
    const { template, nameServers } = client;
    if (template.hostNetwork || !usesClusterDns(nameServers, servers)) continue;
    const [blocker] = context.labellingsOf(client).flatMap((one) => blockerOf(one) ?? []);
    if (blocker && !isServer.has(template)) blocked.push({ client, blocker });
    else if (!blocker && cluster.stackOf(client, 'egress').isolatedBy.length > 0)
      resolving.add(template.namespace);
  }

  const byPolicy = new Map<string, { path: string; clients: string[] }>();
  for (const { client, blocker } of blocked) {
    if (blocker.allowsNothing && resolving.has(client.template.namespace)) continue;
    const found = getOrCreate(byPolicy, blocker.policy, () => ({
      path: blocker.path,
      clients: [] as string[],
    }));
    if (blocker.path < found.path) found.path = blocker.path;
    found.clients.push(nameOf(client));
  }
  return [...byPolicy].map(([object, { path, clients }]) => {
    const message = `cuts off cluster DNS for ${printSome(clients.sort())}; ${adviceFor(servers)}`;
    return { code: 'dns-blocked', object, path, message };
  });
}

/** A pod's own name servers may be the cluster's, if they are its Service or, where that is not known, private. */
function usesClusterDns(nameServers: NameServers, { clusterIps }: DnsServers): boolean {
  if (typeof nameServers === 'string') return nameServers === 'cluster';
  const possible = clusterIps.length > 0 ? linkLocal() : privateRanges();
  return nameServers.some(
    (address) => includesAddress(clusterIps, address) || holdsAddress(possible, address),
  );
}

function adviceFor({ hasNodeCache, pods }: DnsServers): string {
  if (hasNodeCache) {
    return 'queries go to the node-local cache, which no selector matches, so allow UDP and TCP 53 to its address, such as 169.254.20.10/32';
  }
  const ports = [...new Set(pods.flatMap((pod) => pod.ports.slice(0, 1)))].sort((a, b) => a - b);
  return `allow UDP and TCP ${ports.join(' and ')} to the DNS pods`;
}

/** Returns a function that gives the policy to fix, if a pod can reach no DNS server. */
function blockerFinder(
  indexed: EvaluationContext,
  servers: DnsServers,
): (template: PodTemplate) => Blocker | null {
  const { cluster, behaviour } = indexed;
  const inBlocks: EvaluationContext = {
    cluster,
    behaviour: { ...behaviour, unknownAddressIn: ['allow'] },
  };
  const targets: Target[] = servers.hasNodeCache
    ? [outsideEndpoint(''), entityEndpoint('host')].map((endpoint) => ({ endpoint, ports: [DNS_PORT] }))
    : servers.pods.flatMap((pod) =>
        possibleTemplatesOf(cluster, pod).map((one) => ({
          endpoint: describedPod('', one),
          ports: pod.ports,
        })),
      );
  const blocksOf = memoize((tier: Tier) => dnsBlocksOf(tier, servers));

  const find = (template: PodTemplate, { tiers }: Stack): Blocker | null => {
    const blocks = tiers.map(blocksOf);
    const caches = blocks.flatMap((one) => one.caches).map((endpoint) => ({ endpoint, ports: [DNS_PORT] }));
    const context = blocks.some(({ mayHoldServer }) => mayHoldServer) ? inBlocks : indexed;
    const source = describedPod('', template);
    const families = dnsFamilies(
      cluster,
      blocks.flatMap(({ addresses }) => addresses),
    );
    const queries = [...targets, ...caches].flatMap(({ endpoint, ports }) =>
      families.flatMap((family) => {
        const side = sideOf(context, 'egress', source, endpoint, family);
        return ports.map((port) => ({ side, port: portRange('UDP', port, port) }));
      }),
    );
    const mayPass = ({ side, port }: (typeof queries)[number]): boolean =>
      allowedBySide(side, port).length > 0 || dependsOnUnmodelled(side, port, false);
    if (queries.some(mayPass)) return null;
    const blockers = queries.flatMap(({ side, port }) => blockerOfSide(side, port) ?? []);
    return sortBy(blockers, ({ policy, path }) => `${policy} ${path}`)[0] ?? null;
  };
  // Pods with the same policies get the same answer, unless a peer reads the pod that it applies to.
  const byStack = new Map<Stack | PodTemplate, Blocker | null>();
  return (template) => {
    const stack = cluster.stackOf({ template }, 'egress');
    const key = stack.tiers.some((tier) => blocksOf(tier).readsSubject) ? template : stack;
    return getOrCreate(byStack, key, () => find(template, stack));
  };
}

/**
 * The families in which a pod may reach DNS. `::/0` often stands beside IPv4 blocks in a cluster that has no
 * IPv6, so IPv6 counts only if the given pods, or else the blocks for DNS, have no IPv4.
 */
function dnsFamilies(cluster: Cluster, blocks: readonly AddressSet[]): IpFamily[] {
  const given = cluster.podFamilies();
  const hasIpv4 = (block: AddressSet): boolean => rangesOf(block, 'ipv4').length > 0;
  const isIpv6 = given.length === 1 ? given.includes('ipv6') : blocks.length > 0 && !blocks.some(hasIpv4);
  return isIpv6 ? ['ipv4', 'ipv6'] : ['ipv4'];
}

function possibleTemplatesOf(cluster: Cluster, { template, accounts }: DnsPod): PodTemplate[] {
  if (accounts === undefined || cluster.content.plugin === undefined) return [template];
  return accounts.map((name) =>
    changeTemplate(template, { serviceAccount: cluster.serviceAccountOf(template.namespace.name, name) }),
  );
}

function blockerOfSide(side: Side, port: PortSet): Blocker | undefined {
  const trace = newTrace();
  allowedBySide(side, port, trace);
  const last = trace.matches.at(-1);
  // An indexed tier merges rules, so only the written ones can say which denied.
  if (last?.action === 'deny' && side.tiersOf) return blockerOfSide({ ...side, tiersOf: undefined }, port);
  const { tier } = trace;
  if (tier === undefined) return undefined;
  const parts = side.cluster
    .stackOf(side.subject, 'egress')
    .tiers.filter((part) => compareTiers(part, tier) === 0);
  const [first] = parts.flatMap(({ rules }) => rules.slice(0, 1)).sort(compareRules);
  const rule = last?.action === 'deny' ? last : first;
  const policy = (rule ?? tier.isolators[0])?.policy;
  const path = rule?.path.replace(/\[\d+\]$/, '') ?? 'spec.egress';
  return policy === undefined ? undefined : { policy, path, allowsNothing: first === undefined };
}

/** What a tier's address blocks say about DNS, whose addresses are not known. */
function dnsBlocksOf({ rules }: Tier, servers: DnsServers) {
  const dnsPorts = uniteAllPorts(
    [DNS_PORT, ...servers.pods.flatMap(({ ports }) => ports)].map((port) => portRange('UDP', port, port)),
  );
  const blocks = rules
    .filter(({ action, ports }) => action === 'allow' && intersectPorts(ports, dnsPorts).length > 0)
    .flatMap((rule) =>
      rule.peers
        .flatMap(upperBoundOf)
        .flatMap((peer) =>
          peer.type === 'ipBlock' || peer.type === 'networks' ? [{ rule, addresses: peer.addresses }] : [],
        ),
    );
  const allowsDns = (rule: Rule): boolean => allowsPort(rule, { name: '', protocol: 'UDP', port: DNS_PORT });
  const linkLocalBlock = blocks.find(
    ({ rule, addresses }) => allowsDns(rule) && linkLocal().contains(addresses),
  );
  const nodePeers = rules
    .filter((rule) => allowsDns(rule) && singlesOutUdpPorts(rule))
    .flatMap(({ peers }) => peers);
  const nodes = (['host', 'remote-node'] as const).filter((entity) =>
    nodePeers.some((peer) => peer.type === 'entity' && peer.entity === entity),
  );
  return {
    addresses: blocks.map(({ addresses }) => addresses),
    // A rule for DNS on a link-local address, or on a node, shows a node-local cache.
    caches: nodes
      .map(entityEndpoint)
      .concat(linkLocalBlock ? outsideEndpoint('', firstAddressOf(linkLocalBlock.addresses)) : []),
    mayHoldServer: blocks.some(({ rule, addresses }) => mayHoldServer(rule, addresses, servers)),
    readsSubject: rules.some(({ peers }) =>
      peers.some((peer) => hasPart(peer, ({ type }) => type === 'ownPod' || type === 'sameLabels')),
    ),
  };
}

/**
 * Whether a block probably holds a DNS server: it is where clusters usually are, or its rule singles out some
 * UDP ports. The common rule "the internet, but no private range" is neither.
 */
function mayHoldServer(rule: Rule, addresses: AddressSet, { hasNodeCache, clusterIps }: DnsServers): boolean {
  if (addresses.overlaps(commonPodRange()) || privateRanges().contains(addresses)) return true;
  if (hasNodeCache)
    return addresses.overlaps(linkLocal()) || clusterIps.some((one) => holdsAddress(addresses, one));
  return singlesOutUdpPorts(rule);
}
