import { getOrCreate } from '../../../internal/data/collections.js';
import { setOwn } from '../../../internal/data/values.js';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  type Format,
  LABEL_KEY,
  LABEL_VALUE,
} from '../../../internal/kube/formats.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import { AddressSet, FAMILIES, holdsFamily } from '../../../ip/internal.js';
import { makeRequirement, makeSelector, type Requirement } from '../../../labels/internal.js';
import { HOST_NAME } from '../../model/domain-names.js';
import type { Entity } from '../../model/peers.js';
import { WHOLE_FAMILY } from '../search/address-line.js';
import { isTakenForTypo } from '../sets/resolve-set.js';
import type { EndpointFilter, EndpointSet } from '../sets/types.js';
import {
  type ConnectionCondition,
  type EndKind,
  OUTSIDE_KINDS,
  POD_KINDS,
  type TextFact,
} from '../space/conditions.js';
import type { Space } from '../space/space.js';

type Draft = { -readonly [Field in keyof EndpointFilter]: EndpointFilter[Field] };

/** What the parts of a term say about one end. */
interface EndFacts {
  kinds: readonly EndKind[];
  readonly inside: AddressSet[];
  readonly notInside: AddressSet[];
  readonly podLabel: Requirement[];
  readonly namespaceLabel: Requirement[];
  /** The fields for pods, and for outside hosts, that hold one fact each. */
  readonly pod: Draft;
  readonly host: Draft;
}

export class EndWriter {
  private readonly acceptedNames = new Map<string, boolean>();

  constructor(private readonly space: Space) {}

  /**
   * The ends for which all the parts hold, or `undefined` for any. Parts that no field can say go to
   * `unsaid`.
   */
  write(
    parts: readonly ConnectionCondition[],
    unsaid: ConnectionCondition[],
  ): EndpointSet | EndpointSet[] | undefined {
    const given = parts.find((part) => part.type === 'given');
    if (given) {
      unsaid.push(...parts.filter((part) => part !== given));
      return given.name;
    }
    const possible = this.space.kinds.filter((kind) => kind !== 'host-network-pod' && kind !== 'own-node');
    const facts: EndFacts = {
      kinds: possible,
      inside: [],
      notInside: [],
      podLabel: [],
      namespaceLabel: [],
      pod: {},
      host: {},
    };
    for (const part of parts) if (!addPart(facts, part)) unsaid.push(part);
    const filters = this.filtersOf(facts, facts.kinds.length === possible.length);
    return filters.length > 1 ? filters : filters[0];
  }

  private filtersOf(facts: EndFacts, isAnyKind: boolean): EndpointFilter[] {
    const { kinds, inside, notInside, host } = facts;
    const isBounded = inside.length + notInside.length > 0;
    const everywhere = AddressSet.from(Object.values(WHOLE_FAMILY));
    const addresses = notInside.reduce(
      (a, b) => a.subtract(b),
      inside.reduce((a, b) => a.intersect(b), everywhere),
    );
    const cidrs = isBounded && !addresses.equals(everywhere) ? { cidrs: addresses.toCidrs() } : {};
    // An entity has no known address, so it is in just the sets that have its whole family.
    const families = FAMILIES.filter(
      (family) =>
        inside.every((set) => holdsFamily(set, family)) && !notInside.some((set) => holdsFamily(set, family)),
    );
    const entities =
      families.length === 0
        ? []
        : kinds.filter((kind): kind is Entity => !POD_KINDS.includes(kind) && !OUTSIDE_KINDS.includes(kind));
    if (isAnyKind && (entities.length === 0 || families.every((family) => holdsFamily(addresses, family)))) {
      return cidrs.cidrs ? [cidrs] : [];
    }
    const hasAddresses = cidrs.cidrs?.length !== 0;
    const outside = Object.keys(host).length > 0 ? host : { outside: true };
    const familyCidrs = families.length === 1 && { cidrs: families.map((family) => WHOLE_FAMILY[family]) };
    return [
      ...(hasAddresses && kinds.includes('pod') ? [{ ...this.podsOf(facts), ...cidrs }] : []),
      ...(hasAddresses && kinds.includes('outside') ? [{ ...outside, ...cidrs }] : []),
      ...(entities.length > 0 ? [{ entities, ...familyCidrs }] : []),
    ];
  }

  private podsOf({ podLabel, namespaceLabel, pod }: EndFacts): EndpointFilter {
    const byName = mergeNames(namespaceLabel.filter(({ key }) => key === NAMESPACE_NAME_LABEL));
    const [sole] = byName?.operator === 'In' && byName.values.length === 1 ? byName.values : [];
    const namespace = sole !== undefined && this.isAccepted(sole) ? sole : undefined;
    // The labels of a namespace that has an object follow from its name.
    const isFixed = sole !== undefined && this.space.namespaces.has(sole);
    const byLabels = isFixed ? [] : namespaceLabel.filter(({ key }) => key !== NAMESPACE_NAME_LABEL);
    const namespaces = makeSelector(
      byName && namespace === undefined ? [byName, ...byLabels] : byLabels,
    ).text;
    const pods = makeSelector(podLabel).text;
    const filter = {
      ...(namespace && { namespace }),
      ...(namespaces && { namespaces }),
      ...(pods && { pods }),
      ...pod,
    };
    return Object.keys(filter).length > 0 ? filter : { pods: {} };
  }

  /** Whether every model takes this as `namespace`, and not as a typo of a name that it knows. */
  private isAccepted(namespace: string): boolean {
    return getOrCreate(
      this.acceptedNames,
      namespace,
      () => !this.space.models.some((model) => isTakenForTypo(model, namespace)),
    );
  }
}

/** Records a part, unless no field can say it. */
function addPart(facts: EndFacts, part: ConnectionCondition): boolean {
  const fact = part.type === 'not' ? part.part : part;
  const holds = fact === part;
  if (fact.type === 'kind') facts.kinds = facts.kinds.filter((kind) => fact.kinds.includes(kind) === holds);
  else if (fact.type === 'address') (holds ? facts.inside : facts.notInside).push(fact.addresses);
  else return fact.type === 'text' && addText(facts, fact, holds);
  return true;
}

function addText(facts: EndFacts, fact: TextFact, holds: boolean): boolean {
  const { field, key, patterns } = fact;
  const isLabel = field === 'podLabel' || field === 'namespaceLabel';
  if (field === 'host' && !holds) return false;
  facts.kinds = facts.kinds.filter((kind) => kind === (field === 'host' ? 'outside' : 'pod'));
  // What is not valid matches nothing, and a term is written only if it has a connection.
  const values = fact.values.filter(formatOf(fact).accepts);
  const isVoid =
    (isLabel && !LABEL_KEY.accepts(key)) || (fact.values.length > 0 && values.length + patterns.length === 0);
  if (isVoid) return true;
  if (isLabel && patterns.length === 0) {
    const operators = values.length > 0 ? (['NotIn', 'In'] as const) : (['DoesNotExist', 'Exists'] as const);
    facts[field].push(makeRequirement(key, operators[holds ? 1 : 0], values));
    return true;
  }
  if (!holds) return false;
  if (field === 'host') return setOnce(facts.host, hostsOf([...values, ...patterns]));
  const names = [...values, ...patterns.map((pattern) => pattern.replace(/\*+/g, '*'))];
  if (!isLabel) return setOnce(facts.pod, { serviceAccounts: names.length > 0 ? names : ['*'] });
  const byKey = { ...facts.pod[`${field}Patterns`] };
  if (Object.hasOwn(byKey, key)) return false;
  setOwn(byKey, key, names[0]);
  facts.pod[`${field}Patterns`] = byKey;
  return true;
}

function formatOf({ field, key }: TextFact): Format {
  if (field === 'host') return HOST_NAME;
  if (field === 'serviceAccount') return DNS_SUBDOMAIN;
  return field === 'namespaceLabel' && key === NAMESPACE_NAME_LABEL ? DNS_LABEL : LABEL_VALUE;
}

/** `hosts` if Kubernetes' own wildcard can spell them all. */
function hostsOf(patterns: readonly string[]): EndpointFilter {
  const hosts = patterns.map((pattern) => pattern.replace(/^\*\*\./, '*.'));
  return patterns.every((pattern) => HOST_NAME.accepts(pattern.replace(/^\*\*\./, '')))
    ? { hosts }
    : { hostPatterns: patterns };
}

function setOnce(draft: Draft, fields: EndpointFilter): boolean {
  if (Object.keys(fields).some((field) => field in draft)) return false;
  Object.assign(draft, fields);
  return true;
}

/** One requirement for all those on a namespace's name, which every namespace has. */
function mergeNames(requirements: readonly Requirement[]): Requirement | undefined {
  const excluded = new Set(
    requirements.flatMap(({ operator, values }) => (operator === 'NotIn' ? values : [])),
  );
  const [first, ...others] = requirements.filter(({ operator }) => operator === 'In');
  if (first === undefined)
    return excluded.size === 0 ? undefined : makeRequirement(NAMESPACE_NAME_LABEL, 'NotIn', [...excluded]);
  const names = first.values.filter(
    (name) => !excluded.has(name) && others.every(({ values }) => values.includes(name)),
  );
  return makeRequirement(NAMESPACE_NAME_LABEL, 'In', names);
}
