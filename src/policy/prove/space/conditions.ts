// Rules and sets are both read into conditions on one connection. Unlike a formula, a condition can be
// printed.
import { NO_ITEMS } from '../../../internal/data/values.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { AddressSet } from '../../../ip/internal.js';
import { isPositive, type ParsedSelector, type Requirement } from '../../../labels/internal.js';
import type { PodOrWorkload } from '../../model/endpoints.js';
import type { Entity } from '../../model/peers.js';
import type { Direction, RulePorts } from '../../model/policy.js';

export type End = 'from' | 'to';
export const ENDS: readonly End[] = ['from', 'to'];

/** The end whose policies decide a side. */
export function subjectEnd(direction: Direction): End {
  return direction === 'ingress' ? 'to' : 'from';
}

export function otherEnd(end: End): End {
  return end === 'from' ? 'to' : 'from';
}

/**
 * What an end is. Two kinds arise only from a key in a set: a `host-network-pod` under the option
 * `hostNetwork: 'pod'`, and the `own-node`, which is an address of the node on which the other end runs.
 */
export type EndKind = 'pod' | 'outside' | Entity | 'host-network-pod' | 'own-node';

export const POD_KINDS: readonly EndKind[] = ['pod', 'host-network-pod'];
export const OUTSIDE_KINDS: readonly EndKind[] = ['outside', 'own-node'];

/** A text of an end. `key` names a label; a namespace's name is its label `kubernetes.io/metadata.name`. */
export type TextField = 'podLabel' | 'namespaceLabel' | 'serviceAccount' | 'host';

/** The text is there, and is one of `values` or fits one of `patterns`. With neither, it may be any. */
export interface TextFact {
  readonly type: 'text';
  readonly end: End;
  readonly field: TextField;
  readonly key: string;
  readonly values: readonly string[];
  readonly patterns: readonly string[];
}

/** Facts about labels, accounts and namespaces mean something only beside the fact that the end is a pod. */
export type Fact =
  | TextFact
  | { readonly type: 'kind'; readonly end: End; readonly kinds: readonly EndKind[] }
  | { readonly type: 'address'; readonly end: End; readonly addresses: AddressSet }
  /** The end is a pod of this object, which the user called `name`. It is never negated. */
  | { readonly type: 'given'; readonly end: End; readonly object: PodOrWorkload; readonly name: string }
  /** The namespaces of both ends have this label, with the same value. */
  | { readonly type: 'sameLabel'; readonly key: string }
  | ({ readonly type: 'ports' } & RulePorts);

export type ConnectionCondition =
  | Fact
  | { readonly type: 'all' | 'any'; readonly parts: readonly ConnectionCondition[] }
  | { readonly type: 'not'; readonly part: ConnectionCondition };

export const ANYTHING: ConnectionCondition = { type: 'all', parts: NO_ITEMS };
export const NOTHING: ConnectionCondition = { type: 'any', parts: NO_ITEMS };

export function all(parts: readonly ConnectionCondition[]): ConnectionCondition {
  return parts.length === 1 ? (parts[0] as ConnectionCondition) : { type: 'all', parts };
}

export function any(parts: readonly ConnectionCondition[]): ConnectionCondition {
  return parts.length === 1 ? (parts[0] as ConnectionCondition) : { type: 'any', parts };
}

export function not(part: ConnectionCondition): ConnectionCondition {
  return part.type === 'not' ? part.part : { type: 'not', part };
}

export function isKind(end: End, kinds: readonly EndKind[]): Fact {
  return { type: 'kind', end, kinds };
}

export function hasAddress(end: End, addresses: AddressSet): Fact {
  return { type: 'address', end, addresses };
}

export function onPorts({ ports, portNames }: RulePorts): Fact {
  return { type: 'ports', ports, portNames };
}

export function hasText(
  end: End,
  field: TextField,
  key: string,
  values: readonly string[],
  patterns: readonly string[] = NO_ITEMS,
): TextFact {
  return { type: 'text', end, field, key, values, patterns };
}

export function inNamespaces(end: End, names: readonly string[]): ConnectionCondition {
  return names.length === 0 ? NOTHING : hasText(end, 'namespaceLabel', NAMESPACE_NAME_LABEL, names);
}

/** An outside destination whose name is one of `names`, each of which may be a pattern. */
export function hasHost(end: End, names: readonly string[]): ConnectionCondition {
  if (names.length === 0) return NOTHING;
  return all([isKind(end, OUTSIDE_KINDS), hasName(end, 'host', names)]);
}

/** The account or host is one of `names`, each of which may be a pattern. There must be one at least. */
export function hasName(end: End, field: 'serviceAccount' | 'host', names: readonly string[]): Fact {
  const values = names.filter((name) => !name.includes('*'));
  const patterns = names.filter((name) => name.includes('*'));
  return hasText(end, field, '', values, patterns);
}

export function meets(
  end: End,
  field: TextField,
  { key, operator, values }: Requirement,
): ConnectionCondition {
  const fact = hasText(end, field, key, values);
  return isPositive(operator) ? fact : not(fact);
}

export function meetsSelector(
  end: End,
  field: TextField,
  { requirements }: ParsedSelector,
): ConnectionCondition {
  return all(requirements.map((requirement) => meets(end, field, requirement)));
}

/** The kinds that a condition names, for one end or for both. */
export function kindsIn(condition: ConnectionCondition, end?: End): readonly EndKind[] {
  if (condition.type === 'not') return kindsIn(condition.part, end);
  if ('parts' in condition) return condition.parts.flatMap((part) => kindsIn(part, end));
  return condition.type === 'kind' && condition.end === (end ?? condition.end) ? condition.kinds : NO_ITEMS;
}

/** The source is the destination's own node, which policies mostly cannot block. */
export const FROM_OWN_NODE: ConnectionCondition = { type: 'kind', end: 'from', kinds: ['host', 'own-node'] };

/** Namespaces outside which a condition rules out a pod at this end, or `undefined` if none are evident. */
export function namespacesIn(condition: ConnectionCondition, end: End): readonly string[] | undefined {
  if (condition.type === 'all' || condition.type === 'any') {
    const lists = condition.parts.map((part) => namespacesIn(part, end));
    if (condition.type === 'all') return lists.find((list) => list !== undefined);
    return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
  }
  if (!('end' in condition) || condition.end !== end) return undefined;
  if (condition.type === 'given') return [condition.object.template.namespace.name];
  if (condition.type === 'kind')
    return condition.kinds.some((kind) => POD_KINDS.includes(kind)) ? undefined : NO_ITEMS;
  const isName =
    condition.type === 'text' &&
    condition.field === 'namespaceLabel' &&
    condition.key === NAMESPACE_NAME_LABEL;
  return isName && condition.values.length > 0 && condition.patterns.length === 0
    ? condition.values
    : undefined;
}
