// Any order of endpoints gives the same answers. But a set of positions is short only if its endpoints are
// near each other, so they are sorted by the labels and addresses that divide them into the largest sets.

import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { labelValue, NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { type LabelOwner, type LabelTest, labelsOf, testsOf } from '../model/pod-condition.js';
import type { PodSelection } from '../model/pod-selection.js';
import { AddressPositions, compareValues, sortValueOf } from './address-positions.js';
import { familiesText } from './pair-matrix.js';

/** Something to sort endpoints by. */
interface Criterion {
  /** How many ranges the sets that depend on it could have, if it were left out. */
  weight: number;
  /** Into how many parts it divides the endpoints. Each part splits the sets of the criteria after it. */
  readonly parts: number;
  readonly valueFor: (endpoint: ResolvedEndpoint) => string | bigint;
}

/** Later ones would hardly ever decide. */
const MOST_CRITERIA = 6;

/** With this few endpoints, no set is long. */
const FEW_ENDPOINTS = 16;

/** Sorts items by their endpoints, into an order that suits the policies of these clusters. */
export function inMatrixOrder<T>(
  items: readonly T[],
  endpointOf: (item: T) => ResolvedEndpoint,
  clusters: readonly Cluster[],
): T[] {
  if (items.length <= FEW_ENDPOINTS) return [...items];
  const endpoints = items.map(endpointOf);
  const criteria = [byAddress(endpoints, clusters), ...byLabels(endpoints, clusters)]
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight / b.parts - a.weight / a.parts)
    .slice(0, MOST_CRITERIA);
  const rows = endpoints.map((endpoint, index) => ({
    item: items[index] as T,
    values: [kindOf(endpoint), ...criteria.map(({ valueFor }) => valueFor(endpoint))],
  }));
  return rows.sort((a, b) => compareLists(a.values, b.values)).map(({ item }) => item);
}

/** Nearly every rule tells these apart. */
function kindOf(endpoint: ResolvedEndpoint): string {
  return `${endpoint.template?.hostNetwork} ${familiesText(endpoint)}`;
}

function compareLists(a: readonly (string | bigint)[], b: readonly (string | bigint)[]): number {
  let index = 0;
  while (index < a.length - 1 && a[index] === b[index]) index++;
  return compareValues(a[index] as string | bigint, b[index] as string | bigint);
}

function byAddress(endpoints: readonly ResolvedEndpoint[], clusters: readonly Cluster[]): Criterion {
  const blocks = clusters.flatMap((cluster) => cluster.index(PolicyParts).blocks);
  const addresses = new AddressPositions(blocks.length > 0 ? endpoints.map((one) => one.addresses[0]) : []);
  const total = endpoints.filter((one) => one.addresses.length > 0).length;
  return {
    weight: blocks.reduce((weight, block) => weight + mostRanges(addresses.countIn(block), total), 0),
    parts: total,
    valueFor: ({ addresses: [address] }) => (address ? sortValueOf(address) : -1n),
  };
}

/** One criterion for each label key that a selection tests. */
function byLabels(endpoints: readonly ResolvedEndpoint[], clusters: readonly Cluster[]): Criterion[] {
  const counts = countLabels(endpoints);
  const criteria = new Map<string, Criterion>();
  const selections = clusters.flatMap((cluster) => cluster.index(PolicyParts).distinctSelections());
  for (const { of, key, values } of selections.flatMap(labelTestsOf)) {
    const byValue = counts[of].get(key);
    if (byValue === undefined) continue;
    const count = (values.length > 0 ? values : [ANY_VALUE]).reduce(
      (sum, one) => sum + (byValue.get(one) ?? 0),
      0,
    );
    const criterion = getOrCreate(criteria, `${of} ${key}`, () => ({
      weight: 0,
      parts: byValue.size,
      valueFor: ({ template }: ResolvedEndpoint) =>
        (template && labelValue(labelsOf(template, of), key)) ?? '',
    }));
    criterion.weight += mostRanges(count, endpoints.length);
  }
  return [...criteria.values()];
}

/** How many ranges a set of `count` among `total` positions can have, beyond the first. */
function mostRanges(count: number, total: number): number {
  return Math.max(0, Math.min(count - 1, total - count));
}

function labelTestsOf({ namespaces, pods, where }: PodSelection): Pick<LabelTest, 'of' | 'key' | 'values'>[] {
  const ofNamespace =
    typeof namespaces === 'string'
      ? [{ key: NAMESPACE_NAME_LABEL, values: [namespaces] }]
      : namespaces.requirements;
  return [
    ...ofNamespace.map(({ key, values }) => ({ of: 'namespace' as const, key, values })),
    ...pods.requirements.map(({ key, values }) => ({ of: 'pod' as const, key, values })),
    ...(where ? testsOf(where).filter((test) => test.type === 'label') : NO_ITEMS),
  ];
}

/** No label value has a `*`. */
const ANY_VALUE = '*';

type LabelCounts = Record<LabelOwner, Map<string, Map<string, number>>>;

/** How many endpoints have each value of each key, and under `ANY_VALUE` how many have the key. */
function countLabels(endpoints: readonly ResolvedEndpoint[]): LabelCounts {
  const counts: LabelCounts = { pod: new Map(), namespace: new Map(), serviceAccount: new Map() };
  for (const of of ['pod', 'namespace', 'serviceAccount'] as const) {
    for (const { template } of endpoints) {
      const labels = template ? labelsOf(template, of) : NO_ITEMS;
      for (let index = 0; index < labels.length; index += 2) {
        const byValue = getOrCreate(counts[of], labels[index] as string, () => new Map<string, number>());
        for (const value of [labels[index + 1] as string, ANY_VALUE])
          byValue.set(value, (byValue.get(value) ?? 0) + 1);
      }
    }
  }
  return counts;
}
