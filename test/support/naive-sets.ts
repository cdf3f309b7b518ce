// What a `ConnectionSet` means, for one query at a time. Its ends are descriptions or addresses, never keys.
import { AddressSet } from '../../src/ip/index.js';
import { parseSelector } from '../../src/labels/index.js';
import { naiveSelects } from './naive-selectors.js';

const NAME = 'kubernetes.io/metadata.name';

/** Tells whether a query lies in a set. `objects` has the Namespaces. */
export function createMembership(objects: readonly any[]) {
  const declared = new Map(
    objects
      .filter(({ kind }) => kind === 'Namespace')
      .map(({ metadata }) => [metadata.name, metadata.labels]),
  );
  const sets = new Map<string, AddressSet>();
  const addressesOf = (cidrs: string[]) =>
    sets.get(`${cidrs}`) ?? (sets.set(`${cidrs}`, AddressSet.from(cidrs)).get(`${cidrs}`) as AddressSet);

  function namespaceLabelsOf({ namespace }: any, { from, to }: any) {
    const given = [from, to].find(
      (end) => end.namespace === namespace && end.namespaceLabels,
    )?.namespaceLabels;
    return { ...(given ?? declared.get(namespace)), [NAME]: namespace };
  }

  function hasEnd(filter: any, end: any, query: any): boolean {
    if (Array.isArray(filter)) return filter.some((one) => hasEnd(one, end, query));
    if (typeof filter === 'string') return hasEnd({ cidrs: [filter] }, end, query);
    const isPod = end.namespace !== undefined;
    const tests: Record<string, (value: any) => boolean> = {
      namespace: (name) => end.namespace === name,
      namespaces: (selector) => isPod && selects(selector, namespaceLabelsOf(end, query)),
      pods: (selector) => isPod && selects(selector, end.labels),
      outside: (is) => (is ? !isPod && !end.entity : isPod),
      cidrs(cidrs) {
        if (!end.entity) return addressesOf(cidrs).has(addressOf(end));
        const other = addressOf(end === query.from ? query.to : query.from);
        return addressesOf(cidrs).contains(addressesOf([other.includes(':') ? '::/0' : '0.0.0.0/0']));
      },
      hosts: (names) => names.some((name: string) => fits(name.replace('*', '**'), end.host, '[^.]*')),
      hostPatterns: (patterns) => patterns.some((pattern: string) => fits(pattern, end.host, '[^.]*')),
      serviceAccounts: (names) =>
        isPod && names.some((name: string) => fits(name, end.serviceAccount ?? 'default')),
      podLabelPatterns: (patterns) => isPod && fitsAll(patterns, end.labels ?? {}),
      namespaceLabelPatterns: (patterns) => isPod && fitsAll(patterns, namespaceLabelsOf(end, query)),
      entities: (entities) => entities.includes(end.entity),
    };
    return Object.entries(filter).every(([field, value]) => tests[field]!(value));
  }

  function hasSameLabel(key: string, query: any): boolean {
    const [one, other] = [query.from, query.to].map(
      (end) => end.namespace && namespaceLabelsOf(end, query)[key],
    );
    return one !== undefined && one === other;
  }

  return function isIn(set: any, query: any): boolean {
    return (
      (set.ports?.some((entry: any) => hasPort(entry, query)) ?? true) &&
      hasEnd(set.from ?? {}, query.from, query) &&
      hasEnd(set.to ?? {}, query.to, query) &&
      (set.sameNamespaceLabels ?? []).every((key: string) => hasSameLabel(key, query)) &&
      !set.except?.some((exception: any) => isIn(exception, query))
    );
  };
}

export function addressOf(end: any): string {
  return typeof end === 'string' ? end : end.ip;
}

function selects(selector: any, labels: any): boolean {
  return naiveSelects(typeof selector === 'string' ? parseSelector(selector) : selector, labels);
}

function hasPort({ protocol = 'TCP', port, endPort = port }: any, query: any): boolean {
  if (protocol !== (query.protocol ?? 'TCP')) return false;
  if (typeof port !== 'string') return port === undefined || (port <= query.port && query.port <= endPort);
  return (query.to.ports ?? []).some(
    (one: any) =>
      one.name === port && one.containerPort === query.port && (one.protocol ?? 'TCP') === protocol,
  );
}

function fitsAll(patterns: Record<string, string>, labels: Record<string, string>): boolean {
  return Object.entries(patterns).every(([key, pattern]) => fits(pattern, labels[key]));
}

function fits(pattern: string, text: string | undefined, star = '.*'): boolean {
  const source = pattern.replace(
    /\*\*|[*.]/g,
    (token) => ({ '**': '.*', '*': star, '.': '\\.' })[token] as string,
  );
  return text !== undefined && new RegExp(`^${source}$`).test(text);
}
