// Whether one part of a rule matches all that another does. `true` is certain; `false` may mean "not shown".

import { groupsOf } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import {
  impliedNamespaceLabels,
  type Labels,
  labelValue,
  NAMESPACE_NAME_LABEL,
} from '../../internal/read/label-list.js';
import { type Address, type AddressSet, findAddress } from '../../ip/internal.js';
import { isPositive, type ParsedSelector, satisfies } from '../../labels/internal.js';
import { allRangesOf } from '../cluster/range-index.js';
import { matchesHost } from '../model/domain-names.js';
import { makeNamespace, makePodTemplate, type PodTemplate } from '../model/endpoints.js';
import type { DomainNamesPeer, Peer } from '../model/peers.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import type { PortName, Rule } from '../model/policy.js';
import { ALL_PORTS, portRange, subtractPorts } from '../model/port-set.js';
import { coversSelection, coversSelector } from '../model/selector-logic.js';
import { memoize } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';
import { SelectionCovers } from './selection-covers.js';

export function coversPeer(wider: Peer, peer: Peer): boolean {
  switch (wider.type) {
    case 'any':
      return true;
    case 'pods':
      return peer.type === 'pods' && coversSelection(wider, peer);
    case 'nodes':
      return peer.type === 'nodes' && coversSelector(wider.selector, peer.selector);
    case 'domainNames':
      return peer.type === 'domainNames' && peer.names.every((name) => coversName(wider, peer, name));
    case 'entity':
      return peer.type === 'entity' && peer.entity === wider.entity;
    case 'ipBlock':
    case 'networks':
      if (peer.type === 'ipBlock' || peer.type === 'networks')
        return wider.addresses.contains(peer.addresses);
      // Plugins must match `networks` against every address, so all of both families leaves nothing.
      return wider.type === 'networks' && wider.addresses.complement().isEmpty();
    default:
      return false;
  }
}

/** A pattern is tested as if it were a host. That is valid only if its `*` reaches no further than the wider one's. */
function coversName(wider: DomainNamesPeer, { wildcard }: DomainNamesPeer, name: string): boolean {
  const crossesLabels = wildcard === 'any-text' ? name.includes('*') : name === '*' || name.startsWith('**');
  return wider.wildcard === 'within-label' && crossesLabels
    ? wider.names.includes(name)
    : matchesHost(wider, name);
}

export function coversPortName({ ports, portNames }: Rule, { name, protocol }: PortName): boolean {
  const possible = protocol ? portRange(protocol, 1, LAST_PORT) : ALL_PORTS;
  return (
    subtractPorts(possible, ports).length === 0 ||
    portNames.some((other) => other.name === name && other.protocol === protocol)
  );
}

/** A pod that a selection selects. */
export function samplePodOf({ namespaces, pods }: PodSelection): PodTemplate {
  const labels =
    typeof namespaces === 'string' ? impliedNamespaceLabels(namespaces) : sampleLabelsOf(namespaces);
  const namespace = makeNamespace(labelValue(labels, NAMESPACE_NAME_LABEL) ?? '', labels);
  return makePodTemplate(namespace, sampleLabelsOf(pods), NO_ITEMS, false);
}

function sampleLabelsOf({ requirements }: ParsedSelector): Labels {
  const valuesByKey = new Map<string, string>();
  for (const { key, values } of requirements.filter(({ operator }) => isPositive(operator))) {
    const fits = (value: string): boolean =>
      requirements.every((one) => one.key !== key || satisfies(value, one));
    // No label value has a `*`, so no selector names it.
    if (values.length > 0 || !valuesByKey.has(key)) valuesByKey.set(key, values.find(fits) ?? '*');
  }
  return [...valuesByKey].flat();
}

export function firstAddressOf(set: AddressSet): Address | undefined {
  const [range] = allRangesOf(set);
  return range && findAddress(range, () => true);
}

/** Returns a function that gives equal lists of subjects the same number. */
export function subjectNumbers(): (subjects: readonly PodSelection[]) => number {
  const numberOf = newNumbering();
  return memoize((subjects) => numberOf(subjects.map(selectionKey).join('\n')));
}

/** Groups items by their subjects, and finds the groups whose subjects could cover a given one. */
export class SubjectIndex<T, G> {
  private readonly index = new SelectionCovers<() => G>();

  /** `prepare` makes what look-ups give of a group's items. It runs on first use. */
  constructor(
    items: readonly T[],
    subjectsOf: (item: T) => readonly PodSelection[],
    prepare: (items: T[]) => G & object,
  ) {
    const numberOf = subjectNumbers();
    for (const group of groupsOf(items, (item) => numberOf(subjectsOf(item)))) {
      const prepared = lazy(() => prepare(group));
      for (const subject of subjectsOf(group[0] as T)) this.index.add(subject, prepared);
    }
  }

  candidatesFor(subject: PodSelection): G[] {
    return [...new Set(this.index.candidatesFor(subject))].map((group) => group());
  }
}
