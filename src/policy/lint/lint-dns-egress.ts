import { getOrCreate } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { holdsAddress } from '../../ip/internal.js';
import {
  includesAddress,
  type NameServers,
  type Namespace,
  nameOf,
  type PodOrWorkload,
} from '../model/endpoints.js';
import type { Policy } from '../model/policy.js';
import { printSome } from '../print/print-peer.js';
import { type Blocker, DnsAccess } from './dns-access.js';
import { type DnsServers, findDnsServers, linkLocal, privateRanges } from './dns-servers.js';
import type { LintContext } from './lint-context.js';

/**
 * Pods whose egress to the cluster's DNS is denied. A pod with no egress rule at all needs no DNS, so it is
 * reported only if no isolated pod of its namespace can reach DNS.
 */
export function lintDnsEgress(context: LintContext): InputProblem[] {
  const governsEgress = ({ egress, isolators }: Policy): boolean =>
    egress.length > 0 || isolators.some(({ direction }) => direction === 'egress');
  if (!context.policies.some(governsEgress)) return [];
  const servers = findDnsServers(context);
  const { workloads, pods } = context.cluster.content;
  const clients = [...workloads, ...pods.filter(({ finished }) => !finished)].filter(
    ({ template, nameServers }) => !template.hostNetwork && usesClusterDns(nameServers, servers),
  );
  const templates = clients.flatMap((client) => [client.template, ...context.labellingsOf(client)]);
  const access = new DnsAccess(context.cluster, servers, templates);
  const isServer = new Set(servers.given.map(({ template }) => template));

  const blocked: { client: PodOrWorkload; blocker: Blocker }[] = [];
  const resolving = new Set<Namespace>();
  for (const client of clients) {
    const { template } = client;
    const [blocker] = context.labellingsOf(client).flatMap((one) => access.blockerOf(one) ?? []);
    if (blocker && !isServer.has(template)) blocked.push({ client, blocker });
    else if (!blocker && access.isIsolated(template)) resolving.add(template.namespace);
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
