import { sortBy } from '../../internal/data/collections.js';
import { DNS_LABEL } from '../../internal/kube/formats.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { EVERYTHING, type Selector } from '../../labels/internal.js';
import type { Direction, KubernetesPolicy, Peer, PodSelection, Rule } from '../../policy/internal.js';

/** A selection and its name. Selections that differ only in spelling have the same name. */
export interface NamedGroup extends PodSelection {
  readonly name: string;
  /** For a group of nodes, `pods` selects Nodes, and `namespaces` is `""`. */
  readonly of: 'pods' | 'nodes';
}

export function appliedToGroupOf({ subject }: KubernetesPolicy): NamedGroup {
  return podGroup('AppliedToGroup', subject);
}

/** Every address group that a policy names, once each and sorted. */
export function addressGroupsOf(policy: KubernetesPolicy): NamedGroup[] {
  const groups = [
    ...[...policy.ingress, ...policy.egress].flatMap(({ peers }) => peers.flatMap(peerGroups)),
    ...policy.egress.flatMap((rule) => portNameGroup(rule, 'egress') ?? []),
  ];
  return sortBy([...new Map(groups.map((group) => [group.name, group])).values()], ({ name }) => name);
}

/** The address group of a peer, if it has one. */
export function peerGroups(peer: Peer): NamedGroup[] {
  if (peer.type === 'pods') return [podGroup('AddressGroup', peer)];
  if (peer.type !== 'nodes') return [];
  return [
    { name: `AddressGroup/nodes(${peer.selector.text})`, of: 'nodes', namespaces: '', pods: peer.selector },
  ];
}

/** A named port resolves on the destination pod. If the peers are addresses, that can be any pod. */
export function portNameGroup({ peers, portNames }: Rule, direction: Direction): NamedGroup | undefined {
  const reachesAnyPod =
    direction === 'egress' && peers.some(({ type }) => type === 'any' || type === 'ipBlock');
  if (portNames.length === 0 || !reachesAnyPod) return undefined;
  return podGroup('AddressGroup', { namespaces: EVERYTHING, pods: EVERYTHING });
}

function podGroup(kind: string, selection: PodSelection): NamedGroup {
  const { pods } = selection;
  const namespaces =
    typeof selection.namespaces === 'string' ? selection.namespaces : simplify(selection.namespaces);
  const where = typeof namespaces === 'string' ? namespaces : `namespaces(${namespaces.text})`;
  return { name: `${kind}/${where}/pods(${pods.text})`, of: 'pods', namespaces, pods };
}

/** Turns the selector `kubernetes.io/metadata.name=x` into the namespace `x`, so that both share a group. */
function simplify(selector: Selector): string | Selector {
  const name = selector.requirements[0]?.values[0] ?? '';
  return selector.text === `${NAMESPACE_NAME_LABEL}=${name}` && DNS_LABEL.accepts(name) ? name : selector;
}
