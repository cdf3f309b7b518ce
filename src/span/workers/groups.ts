import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { DNS_LABEL } from '../../internal/kube/formats.js';
import type { KubeObject, LabelSelector, Maybe } from '../../internal/kube/object-types.js';
import type { Resources } from '../../internal/kube/resources.js';
import { requireIterable, requireOptions, requireString } from '../../internal/read/arguments.js';
import { InvalidInputError, type ReadOptions } from '../../internal/read/errors.js';
import { Input } from '../../internal/read/field-path.js';
import { type InputObject, readInputObject, readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { readKind } from '../../internal/read/read-kind.js';
import { type NormalSelector, readSelector, toNormalSelector } from '../../labels/internal.js';
import { POLICY_FIELDS, type PodSelection, readPolicy } from '../../policy/internal.js';
import { Removal } from '../events/batch.js';
import { readRelist } from '../events/read-relist.js';
import type { FeedRule } from '../feed/feed-messages.js';
import { addressGroupsOf, appliedToGroupOf, type NamedGroup } from '../groups/named-groups.js';
import type { PolicySubjects } from '../groups/plugin-objects.js';
import { type CountedPod, readCountedPod } from '../tracker/read-subjects.js';
import { SpanState } from '../tracker/span-state.js';

/** Pods or Nodes that policies refer to. It has `nodeSelector`, or `podSelector` with either `namespace` or `namespaceSelector`. */
export interface PolicyGroup {
  /** Equal for groups of one sort whose selectors differ only in spelling. Compare it; do not parse it. */
  readonly name: string;
  /** The one namespace of its pods. */
  readonly namespace?: string;
  /** Selects the namespaces of its pods. */
  readonly namespaceSelector?: NormalSelector;
  /** Selects pods in those namespaces. */
  readonly podSelector?: NormalSelector;
  /** Selects Nodes, for an admin policy's `nodes` peer. */
  readonly nodeSelector?: NormalSelector;
  /** For the port names of an egress rule to addresses: only the selected pods that have such a port are needed. */
  readonly portNames?: FeedRule['portNames'];
}

/** A policy in Antrea's model. */
export interface PolicyGroups {
  /** The policy's key. */
  readonly policy: string;
  /** The pods to which it applies. Every kind that we read has exactly one such group. */
  readonly appliedToGroups: readonly PolicyGroup[];
  /** The peers whose addresses its nodes need, sorted by name. */
  readonly addressGroups: readonly PolicyGroup[];
}

/**
 * A policy's applied-to groups and address groups. `options.kind` is for a policy that has no `kind`.
 * Under `onInvalid` an invalid policy fails closed, but an object that is not a policy still throws.
 *
 * @example groupsOfPolicy({ kind: 'NetworkPolicy', metadata: { name: 'deny-all' } }).appliedToGroups[0]?.namespace // 'default'
 */
export function groupsOfPolicy(
  policy: KubeObject,
  options?: ReadOptions & { readonly kind?: string | undefined },
): PolicyGroups {
  requireOptions(options);
  const problems = new Problems();
  const at = new Input(problems, policy).at;
  const fields = readObject(policy, at);
  const info = fields && readKind(fields, at.in('options').string(options?.kind, 'kind'), at);
  const object =
    fields &&
    info &&
    POLICY_FIELDS.some((field) => field === info.field) &&
    readInputObject(fields, info, at);
  if (!object) {
    if (problems.found.length === 0)
      at.in('kind').report('wrong-kind', 'expected a network policy of Kubernetes itself');
    throw new InvalidInputError(problems.found);
  }
  const read = readPolicy(object);
  problems.settle(options);
  return {
    policy: read.key,
    appliedToGroups: [toPolicyGroup(appliedToGroupOf(read))],
    addressGroups: addressGroupsOf(read).map(toPolicyGroup),
  };
}

/**
 * An applied-to group's span: the sorted nodes of its pods. It reads `pods` and `namespaces`, so a worker
 * may pass only those that could be in the group.
 *
 * @example [...appliedToGroupSpan({ namespace: 'default' }, { pods: [{ metadata: { name: 'a' }, spec: { nodeName: 'n1' } }] })] // ['n1']
 */
export function appliedToGroupSpan(
  group: {
    readonly namespace?: Maybe<string>;
    readonly namespaceSelector?: Maybe<LabelSelector>;
    readonly podSelector?: Maybe<LabelSelector>;
  },
  resources: Resources,
  options?: ReadOptions,
): ReadonlySet<string> {
  requireOptions(options);
  const subject = requireSelection(group);
  const state = new SpanState();
  const batch = readRelist<CountedPod, PolicySubjects>(resources, { pod: readCountedPod }, state, options);
  batch.policies.push({ namespace: '', name: 'group', uid: undefined, subjects: [subject] });
  state.load(batch);
  return state.spanOf('group') as ReadonlySet<string>;
}

/**
 * The sorted union of spans. A policy's span is the union over its applied-to groups. An address group's
 * is the union over the policies that name it, wherever its own members run.
 *
 * @example [...uniteSpans([['n2'], new Set(['n1', 'n2'])])] // ['n1', 'n2']
 */
export function uniteSpans(spans: Iterable<Iterable<string>>): ReadonlySet<string> {
  requireIterable(spans, 'spans', 'a list of spans');
  const nodes = new Set<string>();
  for (const span of new Set(spans)) {
    requireIterable(span, 'spans', 'a set or a list of node names');
    for (const node of span) nodes.add(requireString(node, 'spans'));
  }
  return new Set([...nodes].sort());
}

/**
 * The span of every policy, applied-to group and address group, under its key or name and sorted by it.
 * It reads only Kubernetes' own kinds of policy.
 *
 * @example computeGroupSpans({ networkPolicies: [{ metadata: { name: 'deny-all' } }] }).size // 2
 */
export function computeGroupSpans(
  resources: Resources,
  options?: ReadOptions,
): ReadonlyMap<string, ReadonlySet<string>> {
  requireOptions(options);
  const state = new SpanState();
  const batch = readRelist(resources, { pod: readCountedPod, policy: readPolicyWithGroups }, state, options);
  state.load(batch);
  const spans = state.allSpans();
  const spansByAddressGroup = new Map<string, Set<ReadonlySet<string>>>();
  for (const policy of batch.policies) {
    if (policy instanceof Removal) continue;
    const span = spans.get(policy.name) as ReadonlySet<string>;
    spans.set(policy.subjects[0].name, span);
    for (const { name } of policy.addressGroups)
      getOrCreate(spansByAddressGroup, name, () => new Set()).add(span);
  }
  for (const [name, parts] of spansByAddressGroup) spans.set(name, uniteSpans(parts));
  return new Map(sortBy([...spans], ([name]) => name));
}

function readPolicyWithGroups(object: InputObject, uid: string | undefined) {
  const policy = readPolicy(object);
  return {
    namespace: '',
    name: policy.key,
    uid,
    subjects: [appliedToGroupOf(policy)] as const,
    addressGroups: addressGroupsOf(policy),
  };
}

function toPolicyGroup({ name, of, namespaces, pods, portNames }: NamedGroup): PolicyGroup {
  const selector = toNormalSelector(pods);
  if (of === 'nodes') return { name, nodeSelector: selector };
  if (typeof namespaces === 'string') return { name, namespace: namespaces, podSelector: selector };
  return {
    name,
    namespaceSelector: toNormalSelector(namespaces),
    podSelector: selector,
    ...(portNames && { portNames }),
  };
}

function requireSelection(group: unknown): PodSelection {
  const problems = new Problems();
  const at = new Input(problems, group).at.in('group');
  const { namespace, namespaceSelector, podSelector } = at.fields(group) ?? NO_FIELDS;
  if (isAbsent(namespace) === isAbsent(namespaceSelector))
    at.report('invalid-value', 'expected exactly one of namespace and namespaceSelector');
  const namespaces =
    at.string(namespace, 'namespace', DNS_LABEL) ??
    readSelector(namespaceSelector, at.in('namespaceSelector'), 'built-in');
  const pods = readSelector(podSelector, at.in('podSelector'), 'built-in');
  if (namespaces === undefined || pods === undefined || problems.found.length > 0)
    throw new InvalidInputError(problems.found);
  return { namespaces, pods };
}
