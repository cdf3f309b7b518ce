import { NO_FIELDS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readLabels } from '../../internal/read/label-list.js';
import { type Address, uniteSets } from '../../ip/internal.js';
import {
  type Direction,
  type Rule,
  readFinished,
  readHostNetwork,
  readNodeAddresses,
  readNodeName,
  readPodAddresses,
  readPodPorts,
  readPolicy,
  toPortRanges,
} from '../../policy/internal.js';
import type { Labelled, StoredIdentity } from '../events/batch.js';
import { pluginReaderOf } from '../events/plugin-reader.js';
import type { Readers } from '../events/readers.js';
import {
  addressGroupsOf,
  appliedToGroupOf,
  type NamedGroup,
  peerGroups,
  portNameGroup,
  toFeedPortName,
} from '../groups/named-groups.js';
import type { FeedPolicy, FeedRule, GroupMember } from './feed-messages.js';

/** A pod or a Node that can be in a group. */
export interface PodOrNode extends Labelled {
  uid: string | undefined;
  deleted: boolean;
  /** Where a pod runs. */
  readonly nodeName: string | undefined;
  readonly member: GroupMember;
}

/** A policy as agents get it, with the groups that they need for it. */
export interface GroupedPolicy extends StoredIdentity {
  uid: string | undefined;
  readonly body: FeedPolicy;
  readonly appliedTo: NamedGroup;
  readonly addressGroups: readonly NamedGroup[];
}

export const FEED_READERS: Readers<PodOrNode, GroupedPolicy> = {
  pod: readPod,
  node: readNode,
  policy: readGroupedPolicy,
  plugin: /* @__PURE__ */ pluginReaderOf(undefined),
};

function readPod(object: InputObject, uid: string | undefined): PodOrNode | undefined {
  const { at, fields } = object;
  const spec = at.fields(fields.spec, 'spec') ?? NO_FIELDS;
  const status = at.fields(fields.status, 'status') ?? NO_FIELDS;
  const [inSpec, inStatus] = [at.in('spec'), at.in('status')];
  const named = readPodPorts(spec, inSpec).filter(({ name }) => name !== '');
  const ports = named.map(({ name, protocol, port }) => ({ name, protocol, port }));
  const pod = podOrNodeOf(object, uid, readNodeName(spec, inSpec), readPodAddresses(status, inStatus), ports);
  const hostNetwork = readHostNetwork(spec, inSpec);
  return readFinished(status, inStatus) || hostNetwork ? undefined : pod;
}

function readNode(object: InputObject, uid: string | undefined): PodOrNode {
  return podOrNodeOf(object, uid, undefined, readNodeAddresses(object), []);
}

function podOrNodeOf(
  object: InputObject,
  uid: string | undefined,
  nodeName: string | undefined,
  addresses: readonly Address[],
  ports: GroupMember['ports'],
): PodOrNode {
  const { namespace, name, key } = object;
  const labels = readLabels(object.metadata.labels, object.at.in('metadata'));
  const member = freeze({ key, addresses: distinctSorted(addresses.map(({ text }) => text)), ports });
  return { namespace, name, uid, labels, deleted: false, nodeName, member };
}

function readGroupedPolicy(object: InputObject, uid: string | undefined): GroupedPolicy {
  const policy = readPolicy(object);
  const { key, tier, priority } = policy;
  const appliedTo = appliedToGroupOf(policy);
  const body = freeze({
    key,
    tier,
    priority,
    appliedTo: appliedTo.name,
    isolates: [...policy.isolates].sort(),
    ingress: policy.ingress.map((rule) => feedRuleOf(rule, 'ingress')),
    egress: policy.egress.map((rule) => feedRuleOf(rule, 'egress')),
  });
  return { namespace: '', name: key, uid, body, appliedTo, addressGroups: addressGroupsOf(policy) };
}

function feedRuleOf(rule: Rule, direction: Direction): FeedRule {
  const { path, action, peers } = rule;
  const group = portNameGroup(rule, direction);
  return {
    path,
    action,
    anyPeer: peers.some(({ type }) => type === 'any'),
    addressGroups: distinctSorted(peers.flatMap(peerGroups).map(({ name }) => name)),
    cidrs: uniteSets(peers.flatMap((peer) => ('addresses' in peer ? [peer.addresses] : []))).toCidrs(),
    domainNames: distinctSorted(peers.flatMap((peer) => (peer.type === 'domainNames' ? peer.names : []))),
    ports: toPortRanges(rule.ports),
    portNames: rule.portNames.map(toFeedPortName),
    ...(group && { portNameGroup: group.name }),
  };
}

function distinctSorted(texts: string[]): string[] {
  return texts.length < 2 ? texts : [...new Set(texts)].sort();
}

/** The feed stores the same objects that it returns, so callers must not be able to change them. */
function freeze<T extends object>(value: T): T {
  for (const child of Object.values(value)) if (typeof child === 'object') freeze(child);
  return Object.freeze(value);
}
