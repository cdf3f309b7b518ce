import { quote, shorten } from '../../internal/data/describe.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { type AddressSet, coveringBlock, FAMILIES, onlyFamily } from '../../ip/internal.js';
import { isPositive, type ParsedSelector } from '../../labels/internal.js';
import type { EntityPeer, Peer } from '../model/peers.js';
import { type PodCondition, SERVICE_ACCOUNT_NAME } from '../model/pod-condition.js';
import { type PodSelection, soleNamespaceOf } from '../model/pod-selection.js';

const MOST_ITEMS = 3;
const MOST_CIDRS = 6;
const LONGEST_SELECTOR = 240;

/** A peer in words, such as "pods with app=web in namespace shop". */
export function printPeer(peer: Peer): string {
  switch (peer.type) {
    case 'any':
      return 'anyone';
    case 'pods':
      return printSelection(peer);
    case 'nodes':
      return printSelected('nodes', peer.selector);
    case 'domainNames':
      return printSome(peer.names);
    case 'ipBlock':
    case 'networks':
      return printAddresses(peer.addresses);
    case 'entity':
      return ENTITY_TEXTS[peer.entity] ?? `the entity ${peer.entity}`;
    case 'sameLabels':
      return isSameNamespace(peer.keys)
        ? 'pods in the same namespace'
        : `pods in namespaces with the same ${printSome(peer.keys)}`;
    case 'allOf':
      return printAllOf(peer.peers);
    case 'anyOf':
      return `(${printAlternatives(peer.peers)})`;
    case 'not':
      return `anyone but ${printPeer(peer.peer)}`;
    case 'ownPod':
      return `anyone, if the selected pod is among ${printPeer(peer.peer)}`;
  }
}

const ENTITY_TEXTS: Readonly<Partial<Record<EntityPeer['entity'], string>>> = {
  host: "the pod's own node",
  'remote-node': 'other nodes',
  world: 'everything outside the cluster',
  cluster: 'everything in the cluster',
};

function isSameNamespace(keys: readonly string[]): boolean {
  return keys.includes(NAMESPACE_NAME_LABEL);
}

/** The first few of some peers, any of which may match. */
export function printAlternatives(peers: readonly Peer[]): string {
  const shown = peers.slice(0, MOST_ITEMS).map(printPeer).join(', or ');
  return peers.length > MOST_ITEMS ? `${shown}, or ${peers.length - MOST_ITEMS} more` : shown;
}

/** What the other end must be, then what it must not be, then what the selected pod must be. */
function printAllOf(parts: readonly Peer[]): string {
  const required = parts.filter(({ type }) => type !== 'not' && type !== 'ownPod').map(printPeer);
  return [
    required.join(' that are also ') || 'anyone',
    ...parts.flatMap((part) => (part.type === 'not' ? `except ${printPeer(part.peer)}` : [])),
    ...parts.flatMap((part) =>
      part.type === 'ownPod' ? `if the selected pod is among ${printPeer(part.peer)}` : [],
    ),
  ].join(', ');
}

export function printSelection(selection: PodSelection): string {
  const { namespaces, pods, where } = selection;
  const name = soleNamespaceOf(selection);
  const isByName =
    typeof namespaces === 'string' || (name !== undefined && namespaces.requirements.length === 1);
  const text = `${printSelected('pods', pods)} in ${isByName ? `namespace ${name}` : printSelected('namespaces', namespaces)}`;
  return where ? `${text} where ${shorten(printCondition(where), LONGEST_SELECTOR)}` : text;
}

const TEXT_TESTS = { contains: 'contains', startsWith: 'starts with', endsWith: 'ends with' };
const LABEL_OWNERS = { pod: 'label', namespace: 'namespace label', serviceAccount: 'service account label' };

function printCondition(condition: PodCondition): string {
  const inBrackets = (part: PodCondition) =>
    'conditions' in part ? `(${printCondition(part)})` : printCondition(part);
  if (condition.type === 'not') return `not (${printCondition(condition.condition)})`;
  if ('conditions' in condition)
    return condition.conditions.map(inBrackets).join(condition.type === 'allOf' ? ' and ' : ' or ');
  const { of, key } = condition;
  const subject = key === SERVICE_ACCOUNT_NAME ? 'the service account' : `${LABEL_OWNERS[of]} ${key}`;
  if (condition.type !== 'label') return `${subject} ${TEXT_TESTS[condition.type]} ${quote(condition.text)}`;
  const verb = isPositive(condition.operator) ? 'is' : 'is not';
  return `${subject} ${verb} ${condition.values.map(quote).join(' or ') || 'set'}`;
}

function printSelected(things: string, { text }: ParsedSelector): string {
  return text === '' ? `all ${things}` : `${things} with ${shorten(text, LONGEST_SELECTOR)}`;
}

/** Addresses in words. Each family is a list of CIDRs, or one CIDR with exceptions if that is shorter. */
export function printAddresses(addresses: AddressSet, most: number = MOST_CIDRS): string {
  const parts = FAMILIES.flatMap((family) => {
    const cidrs = onlyFamily(addresses, family).toCidrs();
    if (cidrs.length === 0) return [];
    const { cidr, except } = coveringBlock(addresses, family);
    const isShorter = except.length > 0 && except.length + 1 < cidrs.length;
    return [isShorter ? `${cidr} except ${printSome(except, most)}` : printSome(cidrs, most)];
  });
  return parts.join(' and ');
}

/** The first few of a list, and how many more it has. */
export function printSome(items: readonly string[], most: number = MOST_ITEMS): string {
  const shown = items.slice(0, items.length > most + 1 ? most : items.length).join(', ');
  return items.length > most + 1 ? `${shown} and ${items.length - most} more` : shown;
}
