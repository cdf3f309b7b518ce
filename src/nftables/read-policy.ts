import { NO_ITEMS } from '../internal/data/values.js';
import { LAST_PORT } from '../internal/kube/network.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { nftElements, readCidr, uniteSets } from '../ip/internal.js';
import { type FeedPortName, type FeedRule, namespaceOfAppliedToGroup } from '../span/internal.js';
import { DIRECTIONS, type FeedDirection, type NodePolicy, type NodeRule, PROTOCOLS, TIERS } from './model.js';
import { readRequiredItems, readText } from './read-required.js';

type Action = FeedRule['action'];
type PortRange = [first: number, last: number];

const ACTIONS: readonly Action[] = ['allow', 'deny', 'pass'];
const NO_RANGES: NodeRule['ranges'] = { ipv4: NO_ITEMS, ipv6: NO_ITEMS };
const LARGEST_PRIORITY = 2 ** 31;

/** Validates and copies the policy of a `setPolicy`. The result is of no use if a problem was reported. */
export function readNodePolicy(value: unknown, at: FieldPath): NodePolicy | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const key = readText(fields.key, 'key', at);
  const tier = at.oneOf(at.required(fields.tier, 'tier'), 'tier', TIERS);
  const givenPriority = at.required(fields.priority, 'priority');
  const priority = at.integer(givenPriority, 'priority', -LARGEST_PRIORITY, LARGEST_PRIORITY);
  const appliedTo = readText(fields.appliedTo, 'appliedTo', at);
  const isolates = readRequiredItems(fields.isolates, 'isolates', at, (item, atItem) =>
    atItem.oneOf(atItem.required(item), undefined, DIRECTIONS),
  );
  const isNamespaced = tier === 'namespace';
  const readRules = (direction: FeedDirection): NodeRule[] =>
    readRequiredItems(fields[direction], direction, at, (rule, atRule) =>
      readRule(rule, direction, isNamespaced ? ['allow'] : ACTIONS, atRule),
    );
  const rules = { ingress: readRules('ingress'), egress: readRules('egress') };
  if (tier === undefined || priority === undefined) return undefined;
  if (!isNamespaced && isolates.length > 0)
    at.in('isolates').report('invalid-value', 'must be empty: only a NetworkPolicy isolates');

  const groups = new Set([appliedTo]);
  for (const { addressGroups, portNameGroup } of rules.ingress.concat(rules.egress)) {
    for (const group of addressGroups) groups.add(group);
    if (portNameGroup !== undefined) groups.add(portNameGroup);
  }
  return {
    key,
    name: key.replace(isNamespaced ? /^[^/]*\/[^/]*\// : /^[^/]*\//, ''),
    tier,
    priority,
    appliedTo,
    namespace: isNamespaced ? namespaceOfAppliedToGroup(appliedTo) : undefined,
    directions: DIRECTIONS.filter((one) => (isNamespaced ? isolates.includes(one) : rules[one].length > 0)),
    ingress: rules.ingress,
    egress: rules.egress,
    groups: [...groups],
  };
}

function readRule(
  value: unknown,
  direction: FeedDirection,
  actions: readonly Action[],
  at: FieldPath,
): NodeRule | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const readTexts = (field: string): string[] =>
    readRequiredItems(fields[field], field, at, (item, atItem) => readText(item, undefined, atItem));
  const path = readText(fields.path, 'path', at);
  const action = at.oneOf(at.required(fields.action, 'action'), 'action', actions);
  const anyPeer = at.boolean(at.required(fields.anyPeer, 'anyPeer'), 'anyPeer') ?? false;
  const addressGroups = readTexts('addressGroups');
  const cidrs = readRequiredItems(fields.cidrs, 'cidrs', at, (cidr, atCidr) =>
    readCidr(cidr, atCidr, 'strict'),
  );
  readTexts('domainNames');
  const ports = readPorts(fields.ports, at.in('ports'));
  const portNames = readRequiredItems(fields.portNames, 'portNames', at, readPortName);
  if (direction === 'egress' && portNames.length > 0 && (anyPeer || cidrs.length > 0))
    at.required(fields.portNameGroup, 'portNameGroup');
  const portNameGroup = at.string(fields.portNameGroup, 'portNameGroup');
  if (action === undefined || ports === undefined) return undefined;
  const ranges = cidrs.length > 0 ? nftElements(uniteSets(cidrs)) : NO_RANGES;
  return { path, action, anyPeer, addressGroups, ranges, ports, portNames, portNameGroup };
}

function readPorts(value: unknown, at: FieldPath): FeedRule['ports'] | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const read = (protocol: string): PortRange[] =>
    mergeRanges(readRequiredItems(fields[protocol], protocol, at, readPortRange));
  return { TCP: read('TCP'), UDP: read('UDP'), SCTP: read('SCTP') };
}

function readPortRange(value: unknown, at: FieldPath): PortRange | undefined {
  if (!Array.isArray(value) || value.length !== 2) return at.invalid('a pair of ports, [first, last]', value);
  const first = at.integer(at.required(value[0], 0), 0, 1, LAST_PORT);
  const last = at.integer(at.required(value[1], 1), 1, first ?? 1, LAST_PORT);
  return first && last ? [first, last] : undefined;
}

/** The feed's ranges are already merged. Any that overlapped would make nft refuse the transaction. */
function mergeRanges(ranges: PortRange[]): PortRange[] {
  if (ranges.length < 2) return ranges;
  const merged: PortRange[] = [];
  for (const range of ranges.sort(([a], [b]) => a - b)) {
    const previous = merged.at(-1);
    if (previous && range[0] <= previous[1] + 1) previous[1] = Math.max(previous[1], range[1]);
    else merged.push(range);
  }
  return merged;
}

function readPortName(value: unknown, at: FieldPath): FeedPortName | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const name = readText(fields.name, 'name', at);
  const protocol = at.oneOf(fields.protocol, 'protocol', PROTOCOLS);
  return protocol ? { name, protocol } : { name };
}
