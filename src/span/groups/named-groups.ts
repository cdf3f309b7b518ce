import { sortBy } from '../../internal/data/collections.js';
import { DNS_LABEL } from '../../internal/kube/formats.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { EVERYTHING, type ParsedSelector } from '../../labels/internal.js';
import type {
  Direction,
  KubernetesPolicy,
  Peer,
  PodSelection,
  Protocol,
  Rule,
} from '../../policy/internal.js';

/** A port by its name. With no protocol, a port of any protocol fits. */
export interface FeedPortName {
  readonly name: string;
  readonly protocol?: Protocol;
}

/** A selection and its name. Selections that differ only in spelling have the same name. */
export interface NamedGroup extends PodSelection {
  readonly name: string;
  /** For a group of nodes, `pods` selects Nodes, and `namespaces` is `""`. */
  readonly of: 'pods' | 'nodes';
  /** If given, the group has only the pods that have one of these ports. Sorted and distinct. */
  readonly portNames?: readonly FeedPortName[];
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

/** The pods on which an egress rule's port names may resolve, if its peers are addresses and not selectors. */
export function portNameGroup({ peers, portNames }: Rule, direction: Direction): NamedGroup | undefined {
  if (direction === 'ingress' || portNames.length === 0) return undefined;
  if (!peers.some((peer) => peer.type === 'any' || 'addresses' in peer)) return undefined;
  // An admin policy may give any text as a name, so it is quoted.
  const byText = new Map(
    portNames.map((port) => [`${JSON.stringify(port.name)}/${port.protocol ?? '*'}`, port]),
  );
  const sorted = sortBy([...byText], ([text]) => text);
  return {
    name: `AddressGroup/ports(${sorted.map(([text]) => text).join()})`,
    of: 'pods',
    namespaces: EVERYTHING,
    pods: EVERYTHING,
    portNames: sorted.map(([, port]) => toFeedPortName(port)),
  };
}

export function toFeedPortName({ name, protocol }: Rule['portNames'][number]): FeedPortName {
  return protocol ? { name, protocol } : { name };
}

/** The one namespace of an applied-to group's pods, if the group's name shows that it has only one. */
export function namespaceOfAppliedToGroup(name: string): string | undefined {
  return /^AppliedToGroup\/([a-z0-9-]+)\/pods\(/.exec(name)?.[1];
}

function podGroup(kind: string, selection: PodSelection): NamedGroup {
  const { pods } = selection;
  const namespaces =
    typeof selection.namespaces === 'string' ? selection.namespaces : simplify(selection.namespaces);
  const where =
    typeof namespaces === 'string' ? printNamespace(namespaces) : `namespaces(${namespaces.text})`;
  return { name: `${kind}/${where}/pods(${pods.text})`, of: 'pods', namespaces, pods };
}

/** Under `onInvalid` a namespace can be any text, even `namespaces()`. Quotes keep its groups' names distinct. */
function printNamespace(name: string): string {
  return DNS_LABEL.accepts(name) ? name : JSON.stringify(name);
}

/** Turns the selector `kubernetes.io/metadata.name=x` into the namespace `x`, so that both share a group. */
function simplify(selector: ParsedSelector): string | ParsedSelector {
  const name = selector.requirements[0]?.values[0] ?? '';
  return selector.text === `${NAMESPACE_NAME_LABEL}=${name}` && DNS_LABEL.accepts(name) ? name : selector;
}
