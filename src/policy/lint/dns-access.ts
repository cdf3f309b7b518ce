import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { FAMILIES, type IpFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import { allowedBySide, newTrace } from '../evaluate/evaluate.js';
import { matchRule } from '../evaluate/match.js';
import { type EvaluationContext, type Side, sideOf } from '../evaluate/side.js';
import { dependsOnUnmodelled } from '../evaluate/unmodelled.js';
import { TemplateList } from '../matrix/template-list.js';
import { behaviourOf } from '../model/behaviour.js';
import {
  changeTemplate,
  describedPod,
  entityEndpoint,
  outsideEndpoint,
  type PodTemplate,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { hasPart, type Peer } from '../model/peers.js';
import { portNamesOf, type Rule, ruleKey } from '../model/policy.js';
import { intersectPorts, type PortSet, portRange } from '../model/port-set.js';
import type { Stack } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { type DnsHints, dnsHintsOf, dnsPortsOf } from './dns-hints.js';
import { DNS_PORT, type DnsPod, type DnsServers } from './dns-servers.js';
import { shortStacks } from './short-stacks.js';

/** The policy that denies a pod's DNS. */
export interface Blocker {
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

/** Finds which of some pods can reach no DNS server. None may be on the host network. */
export class DnsAccess {
  private readonly plain: EvaluationContext;
  /** Assumes that a DNS server is in the blocks that allow. */
  private readonly inBlocks: EvaluationContext;
  private readonly targets: readonly Target[];
  private readonly hintsOf: (rule: Rule) => DnsHints;
  private readonly stackOf: (template: PodTemplate) => Stack;
  private readonly blockers = new Map<Stack | PodTemplate, Blocker | null>();

  constructor(
    private readonly cluster: Cluster,
    servers: DnsServers,
    templates: readonly PodTemplate[],
  ) {
    const behaviour = behaviourOf(cluster.content.plugin);
    const ports = dnsPortsOf(servers);
    this.plain = { cluster, behaviour };
    this.inBlocks = { cluster, behaviour: { ...behaviour, unknownAddressIn: ['allow'] } };
    this.targets = targetsOf(cluster, servers);
    this.hintsOf = memoize((rule) => dnsHintsOf(rule, ports, servers));
    this.stackOf = shortStacks(
      cluster,
      new TemplateList(cluster, templates),
      'egress',
      this.effectsOn(ports),
    );
  }

  isIsolated(template: PodTemplate): boolean {
    return this.stackOf(template).isolatedBy.length > 0;
  }

  /** The policy to fix, if the pod can reach no DNS server. */
  blockerOf(template: PodTemplate): Blocker | null {
    const stack = this.stackOf(template);
    // Pods with the same rules get the same answer, unless something else is read of them.
    const isShared = this.cluster.content.unmodelled.all.length === 0 && !this.readsSubject(stack);
    return getOrCreate(this.blockers, isShared ? stack : template, () => this.findBlocker(template, stack));
  }

  private readonly readsSubject = memoize(({ tiers }: Stack) =>
    tiers.some(({ rules, uncertainRules = rules }) => uncertainRules.some(readsSubject)),
  );

  private findBlocker(template: PodTemplate, stack: Stack): Blocker | null {
    const hintsByTier = stack.tiers.map(({ rules }) => rules.map(this.hintsOf));
    const hints = hintsByTier.flat();
    const caches = hintsByTier.flatMap((ofTier) => [
      ...ofTier.flatMap(({ nodes }) => nodes),
      ...ofTier.flatMap(({ linkLocal }) => linkLocal ?? []).slice(0, 1),
    ]);
    const context = hints.some(({ mayHoldServer }) => mayHoldServer) ? this.inBlocks : this.plain;
    const source = describedPod('', { ...template, egress: stack });
    const families = dnsFamilies(this.cluster, hints);
    const targets = this.targets.concat(caches.map((endpoint) => ({ endpoint, ports: [DNS_PORT] })));
    const queries = targets.flatMap(({ endpoint, ports }) =>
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
  }

  /** Returns a function that gives the same text to rules that do the same to every DNS query. */
  private effectsOn(ports: PortSet): (rule: Rule) => string {
    const { cluster } = this;
    const hints = cluster
      .index(PolicyParts)
      .rules.filter(({ direction }) => direction === 'egress')
      .map(this.hintsOf);
    const caches = new Map(
      hints.flatMap(({ nodes, linkLocal }) => nodes.concat(linkLocal ?? [])).map((one) => [one.name, one]),
    );
    const anySource = outsideEndpoint('');
    const sides = [...this.targets.map(({ endpoint }) => endpoint), ...caches.values()].flatMap((target) =>
      FAMILIES.flatMap((family) =>
        [this.plain, this.inBlocks].map((context) => sideOf(context, 'egress', anySource, target, family)),
      ),
    );
    return (rule) => {
      const { action, certainty } = rule;
      if (portNamesOf(rule).length === 0 && intersectPorts(rule.ports, ports).length === 0) return certainty;
      if (readsSubject(rule)) return `${certainty} ${ruleKey(rule, (peer) => cluster.addressesOf(peer))}`;
      const matches = sides.map((side) => matchRule(rule, side, ports));
      return JSON.stringify([certainty, action, matches, this.hintsOf(rule)]);
    };
  }
}

function readsSubject({ peers }: Rule): boolean {
  return peers.some((peer) => hasPart(peer, ({ type }: Peer) => type === 'ownPod' || type === 'sameLabels'));
}

function targetsOf(cluster: Cluster, { hasNodeCache, pods }: DnsServers): Target[] {
  if (hasNodeCache)
    return [outsideEndpoint(''), entityEndpoint('host')].map((endpoint) => ({ endpoint, ports: [DNS_PORT] }));
  return pods.flatMap((pod) =>
    possibleTemplatesOf(cluster, pod).map((one) => ({ endpoint: describedPod('', one), ports: pod.ports })),
  );
}

/**
 * The families in which a pod may reach DNS. `::/0` often stands beside IPv4 blocks in a cluster that has no
 * IPv6, so IPv6 counts only if the given pods, or else the blocks for DNS, have no IPv4.
 */
function dnsFamilies(cluster: Cluster, hints: readonly DnsHints[]): IpFamily[] {
  const given = cluster.podFamilies();
  const hasOnlyIpv6 =
    hints.some(({ hasBlock }) => hasBlock) && !hints.some(({ hasIpv4Block }) => hasIpv4Block);
  const isIpv6 = given.length === 1 ? given.includes('ipv6') : hasOnlyIpv6;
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
  const { tier, matches } = trace;
  if (tier === undefined) return undefined;
  const last = matches.at(-1);
  const rule = last?.action === 'deny' ? last : tier.rules[0];
  const policy = (rule ?? tier.isolators[0])?.policy;
  const path = rule?.path.replace(/\[\d+\]$/, '') ?? 'spec.egress';
  return policy === undefined ? undefined : { policy, path, allowsNothing: tier.rules.length === 0 };
}
