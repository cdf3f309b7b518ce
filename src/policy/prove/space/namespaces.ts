import { append, getOrCreate } from '../../../internal/data/collections.js';
import { labelValue, NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { Cluster } from '../../cluster/cluster.js';
import { PatternMatcher } from '../search/patterns.js';
import {
  all,
  any,
  type ConnectionCondition,
  ENDS,
  hasText,
  inNamespaces,
  not,
  otherEnd,
  type TextFact,
} from './conditions.js';

/**
 * The namespaces whose labels are fixed, because one of the models has their object. Conditions are read with
 * the labels of the last model. `asIn` rewrites those of an earlier model, whose labels may differ.
 */
export class FixedNamespaces {
  readonly names: readonly string[];
  private readonly indexes = new Map<Cluster, Map<string, Map<string, string[]>>>();
  private readonly changes = new Map<string, readonly string[]>();

  constructor(
    private readonly clusters: readonly Cluster[],
    private readonly last: Cluster,
  ) {
    const declared = clusters.flatMap(({ content }) =>
      [...content.namespaces.values()].filter((one) => one.declared),
    );
    this.names = [...new Set(declared.map(({ name }) => name))].sort();
  }

  has(name: string): boolean {
    return this.clusters.some(({ content }) => content.namespaces.get(name)?.declared);
  }

  /** The names, by their value of a label. */
  byValue(key: string, cluster: Cluster = this.last): ReadonlyMap<string, readonly string[]> {
    const byKey = getOrCreate(this.indexes, cluster, () => new Map<string, Map<string, string[]>>());
    return getOrCreate(byKey, key, () => {
      const byValue = new Map<string, string[]>();
      for (const name of this.names) {
        const value = labelOf(cluster, name, key);
        if (value !== undefined) append(byValue, value, name);
      }
      return byValue;
    });
  }

  /** The names for which a fact about a label holds. */
  matching(fact: TextFact): string[] {
    const byValue = this.byValue(fact.key);
    const isPlain = fact.values.length > 0 && fact.patterns.length === 0;
    const values = isPlain ? fact.values : [...byValue.keys()].filter(testOf(fact));
    return values.flatMap((value) => byValue.get(value) ?? []);
  }

  /** The condition that a fact about a namespace's label holds with the labels of `cluster`. */
  asIn(cluster: Cluster, fact: TextFact): ConnectionCondition {
    const changed = this.changedOn(cluster, fact.key);
    if (changed.length === 0) return fact;
    const test = testOf(fact);
    const holds = (one: Cluster, name: string): boolean => test(labelOf(one, name, fact.key));
    const onlyThere = changed.filter((name) => holds(cluster, name) && !holds(this.last, name));
    const onlyHere = changed.filter((name) => !holds(cluster, name) && holds(this.last, name));
    if (onlyThere.length + onlyHere.length === 0) return fact;
    return any([all([fact, not(inNamespaces(fact.end, onlyHere))]), inNamespaces(fact.end, onlyThere)]);
  }

  /** The condition that both namespaces have the same value of a label, with the labels of `cluster`. */
  sameLabelIn(cluster: Cluster, key: string): ConnectionCondition {
    const changed = this.changedOn(cluster, key);
    const neitherChanged = ENDS.map((end) => not(inNamespaces(end, changed)));
    const oneChanged = changed.flatMap((name) => {
      const value = labelOf(cluster, name, key);
      if (value === undefined) return [];
      return ENDS.map((end) =>
        all([
          inNamespaces(end, [name]),
          this.asIn(cluster, hasText(otherEnd(end), 'namespaceLabel', key, [value])),
        ]),
      );
    });
    return any([all([{ type: 'sameLabel', key }, ...neitherChanged]), ...oneChanged]);
  }

  /** A namespace whose labels differ between the models, if there is one. */
  findRelabelled(): string | undefined {
    return this.names.find((name) => {
      const pairs = this.clusters.flatMap(({ content }) => content.namespaces.get(name)?.labels ?? []);
      const keys = pairs.filter((_, index) => index % 2 === 0);
      return keys.some((key) => this.clusters.some((one) => this.changedOn(one, key).includes(name)));
    });
  }

  private changedOn(cluster: Cluster, key: string): readonly string[] {
    if (cluster === this.last || key === NAMESPACE_NAME_LABEL) return [];
    return getOrCreate(this.changes, key, () =>
      this.names.filter((name) => labelOf(cluster, name, key) !== labelOf(this.last, name, key)),
    );
  }
}

function labelOf({ content }: Cluster, name: string, key: string): string | undefined {
  const namespace = content.namespaces.get(name);
  return namespace && labelValue(namespace.labels, key);
}

function testOf({ values, patterns }: TextFact): (value: string | undefined) => boolean {
  if (values.length + patterns.length === 0) return (value) => value !== undefined;
  const matcher = new PatternMatcher(patterns);
  return (value) => value !== undefined && (values.includes(value) || matcher.match(value).length > 0);
}
