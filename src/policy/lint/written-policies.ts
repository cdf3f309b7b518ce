// Some mistakes show only in how a NetworkPolicy is written: a stray dash, an empty list, a CIDR's spelling.

import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { DIRECTIONS, type Direction, type Policy, peersField, type Rule } from '../model/policy.js';
import type { LintContext } from './lint-context.js';

/** A valid NetworkPolicy, as it is written and as it was read. Findings are notes on its `at`. */
export interface WrittenPolicy {
  readonly policy: Policy;
  readonly namespace: string;
  readonly spec: Fields;
  readonly at: FieldPath;
  /** Also those of a type that `policyTypes` leaves out. */
  readonly rules: readonly WrittenRule[];
}

export interface WrittenRule {
  readonly direction: Direction;
  readonly at: FieldPath;
  /** `undefined` if the field is absent, which is not how an empty list is written. */
  readonly peers: readonly Fields[] | undefined;
  readonly ports: readonly Fields[] | undefined;
  /** The rule as it was read, if it is in force. */
  readonly read: Rule | undefined;
}

/** The NetworkPolicies that are not `refused`, sorted by key. Their notes go to `problems`. */
export function readWrittenPolicies(
  resources: Resources,
  context: LintContext,
  refused: ReadonlySet<string | undefined>,
  problems: Problems,
): WrittenPolicy[] {
  const objects = new Map(
    readInputObjects(resources, 'networkPolicies', problems).map((object) => [object.key, object]),
  );
  return context.policies.flatMap((policy) => {
    const object = objects.get(policy.key);
    if (object === undefined || refused.has(policy.key)) return [];
    const at = object.at.in('spec');
    const spec = isFields(object.fields.spec) ? object.fields.spec : NO_FIELDS;
    const rules = DIRECTIONS.flatMap((direction) => {
      const byPath = new Map(policy[direction].map((rule) => [rule.path, rule]));
      return (entriesOf(spec[direction]) ?? []).map((rule, index) => ({
        direction,
        at: at.in(direction).in(index),
        peers: entriesOf(direction === 'ingress' ? (rule.from ?? rule._from) : rule.to),
        ports: entriesOf(rule.ports),
        read: byPath.get(`spec.${direction}[${index}]`),
      }));
    });
    return [{ policy, namespace: object.namespace, spec, at, rules }];
  });
}

function entriesOf(list: unknown): Fields[] | undefined {
  return Array.isArray(list) ? list.map((entry) => (isFields(entry) ? entry : NO_FIELDS)) : undefined;
}

/** The ipBlocks of a rule, each with its path. */
export function blocksOf({ direction, peers = [], at }: WrittenRule): { block: Fields; at: FieldPath }[] {
  const list = peersField(direction);
  return peers.flatMap(({ ipBlock }, index) =>
    isFields(ipBlock) ? [{ block: ipBlock, at: at.in(list).in(index).in('ipBlock') }] : [],
  );
}
