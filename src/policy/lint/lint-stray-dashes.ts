// A dash too many in YAML splits one entry in two. Each half then allows more than the whole did.

import { getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { isAbsent } from '../../internal/data/values.js';
import { type Item, ItemIndex, isPositive, type ParsedSelector, selects } from '../../labels/internal.js';
import type { Peer, PodsPeer } from '../model/peers.js';
import { selectsPod } from '../model/pod-selection.js';
import { peersField, type Rule } from '../model/policy.js';
import { printSelection } from '../print/print-peer.js';
import { samplePodOf } from './covering.js';
import { type DnsServers, findDnsServers, USUAL_PORTS } from './dns-servers.js';
import type { LintContext } from './lint-context.js';
import type { WrittenPolicy, WrittenRule } from './written-policies.js';

/** Notes split peers, rules and ports, each at the later of its two entries. */
export function lintStrayDashes(policies: readonly WrittenPolicy[], context: LintContext): void {
  const subjectPods = lazy(() => indexSubjectPods(context));
  const servers = lazy(() => findDnsServers(context));
  for (const { namespace, rules } of policies) {
    const isShown = (peer: PodsPeer): boolean =>
      context.podsOf(peer).length > 0 || (subjectPods().get(namespace)?.select(peer.pods).length ?? 0) > 0;
    for (const [index, rule] of rules.entries()) {
      if (rule.read === undefined) continue;
      lintSplitPeers(rule, rule.read, isShown);
      lintSplitPorts(rule);
      const previous = rules[index - 1];
      if (previous?.direction === rule.direction) lintSplitRule(previous, rule, servers);
    }
  }
}

/** Calls `note` for each two neighbours. If it returns true, neither of them is in another pair. */
function forEachPair(count: number, note: (later: number) => boolean): void {
  for (let later = 1; later < count; later++) if (note(later)) later++;
}

function lintSplitPeers(
  { peers = [], direction, at }: WrittenRule,
  read: Rule,
  isShown: (peer: PodsPeer) => boolean,
): void {
  const list = peersField(direction);
  const peersByField = lazy(() => new Map(read.peers.map((peer) => [peer.field, peer])));
  const hasOnly = (index: number, field: string, other: string): boolean =>
    !isAbsent(peers[index]?.[field]) && isAbsent(peers[index]?.[other]);
  forEachPair(peers.length, (later) => {
    const pair = [later - 1, later];
    const [namespaces, pods] = [
      pair.find((index) => hasOnly(index, 'namespaceSelector', 'podSelector')),
      pair.find((index) => hasOnly(index, 'podSelector', 'namespaceSelector')),
    ];
    if (namespaces === undefined || pods === undefined) return false;
    const [wide, local] = [namespaces, pods].map((index) => peersByField().get(`${list}[${index}]`));
    if (wide?.type !== 'pods' || local?.type !== 'pods' || local.pods.text === '' || isShown(local))
      return false;
    const message = `is a peer of its own, so the rule allows ${printSelection(wide)}, and also ${printSelection(local)}; to require both selectors of one pod, remove this entry's dash`;
    at.in(list).in(later).note('split-peer', message);
    return true;
  });
}

/** For each namespace, pods with the labels that its policies' subjects require. Their authors expect such pods. */
function indexSubjectPods({ policies }: LintContext): Map<string, ItemIndex<Item>> {
  const byNamespace = new Map<string, ItemIndex<Item>>();
  for (const subject of policies.flatMap(({ subjects }) => subjects)) {
    const { namespace, labels } = samplePodOf(subject);
    const index = getOrCreate(byNamespace, namespace.name, () => new ItemIndex<Item>());
    index.add({ labels });
    for (const { key, values } of subject.pods.requirements.filter(({ operator }) => operator === 'In')) {
      for (const value of values.slice(1))
        index.add({
          labels: labels.map((old, at) => (at % 2 === 1 && labels[at - 1] === key ? value : old)),
        });
    }
  }
  return byNamespace;
}

function lintSplitPorts({ ports = [], at }: WrittenRule): void {
  forEachPair(ports.length, (later) => {
    const pair = ports.slice(later - 1, later + 1);
    const protocol = pair.find((one) => isAbsent(one.port))?.protocol;
    const port = pair.find((one) => isAbsent(one.protocol))?.port;
    if (isAbsent(protocol) || isAbsent(port)) return false;
    const message = `is an entry of its own, so the rule allows every ${protocol} port; to allow only ${protocol} ${port}, remove this entry's dash`;
    at.in('ports').in(later).note('split-port', message);
    return true;
  });
}

function lintSplitRule(first: WrittenRule, second: WrittenRule, servers: () => DnsServers): void {
  if (!first.peers?.length || first.ports || second.peers || !second.ports?.length || !first.read) return;
  const { direction, ports, at } = second;
  // "These peers, and DNS anywhere" is common, and meant.
  const isDns = direction === 'egress' && ports.every(({ port }) => isDnsPort(port, servers()));
  if (isDns && !first.read.peers.every((peer) => isDnsPeer(peer, servers()))) return;
  const anyone = direction === 'ingress' ? 'from every source' : 'to every destination';
  const message = `is a rule of its own, so it allows its ports ${anyone}, and ${first.at.path} allows its peers every port; to allow only those peers on these ports, remove this rule's dash`;
  at.note('split-rule', message);
}

function isDnsPort(port: unknown, { pods }: DnsServers): boolean {
  if (typeof port === 'string') return port === 'dns' || port.startsWith('dns-');
  return (
    typeof port === 'number' && (USUAL_PORTS.includes(port) || pods.some(({ ports }) => ports.includes(port)))
  );
}

/** Whether a peer picks out the DNS pods or their namespace. */
function isDnsPeer(peer: Peer, servers: DnsServers): boolean {
  if (peer.type !== 'pods') return false;
  const { namespaces, pods } = peer;
  const requiresLabel = ({ requirements }: ParsedSelector): boolean =>
    requirements.some(({ operator }) => isPositive(operator));
  return servers.pods.some(({ template }) =>
    requiresLabel(pods)
      ? selects(pods, template.labels)
      : typeof namespaces !== 'string' && requiresLabel(namespaces) && selectsPod(peer, template),
  );
}
