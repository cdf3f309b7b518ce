import { append } from '../../internal/data/collections.js';
import { coversHost, isWildcard } from '../../internal/kube/network.js';

/** The narrower of two hostnames, if some host matches both. */
export function intersectHostnames(a: string, b: string): string | undefined {
  if (coversHost(a, b)) return b;
  return coversHost(b, a) ? a : undefined;
}

/** Whether some host matches both a listener's hostname and one of a route's. None means every host. */
export function sharesHost(listener: string | undefined, route: readonly string[]): boolean {
  if (listener === undefined || route.length === 0) return true;
  return route.some((hostname) => intersectHostnames(listener, hostname) !== undefined);
}

/** The hostnames that a route has on a listener that it is attached to, sorted. None means every host. */
export function effectiveHostnames(listener: string | undefined, route: readonly string[]): string[] {
  if (route.length === 0) return listener === undefined ? [] : [listener];
  const shared = route.flatMap((hostname) => intersectHostnames(listener ?? hostname, hostname) ?? []);
  return shared.length === 1 ? shared : [...new Set(shared)].sort();
}

/**
 * The `hostnames` that `others` do not wholly cover, or `undefined` if they cover all. An empty list, on
 * either side, means every host. If `others` is absent, nothing is covered.
 */
export function subtractHostnames(
  hostnames: readonly string[],
  others: readonly string[] | undefined,
): readonly string[] | undefined {
  if (others?.length === 0) return undefined;
  if (others === undefined || hostnames.length === 0) return hostnames;
  const patterns = new Set(others);
  const isCovered = (hostname: string): boolean =>
    patterns.has(hostname) || suffixesOf(hostname).some((suffix) => patterns.has(`*${suffix}`));
  const left = hostnames.filter((hostname) => !isCovered(hostname));
  return left.length > 0 ? left : undefined;
}

/** Finds the items whose hostname intersects a given one, with one look-up for each of its labels. */
export class HostnameIndex<T extends { readonly hostname: string | undefined }> {
  private readonly withNone: T[] = [];
  private readonly byExactName = new Map<string, T[]>();
  /** `*.example.com` is under `.example.com`. */
  private readonly byWildcardSuffix = new Map<string, T[]>();
  /** `a.example.com` is under `.example.com` and `.com`. Built when a wildcard is first looked up. */
  private bySuffix: Map<string, T[]> | undefined = undefined;

  constructor(private readonly items: readonly T[]) {
    for (const item of items) {
      const { hostname } = item;
      if (hostname === undefined) this.withNone.push(item);
      else if (isWildcard(hostname)) append(this.byWildcardSuffix, hostname.slice(1), item);
      else append(this.byExactName, hostname, item);
    }
  }

  /** The intersecting items, as lists that are not copied. An item may be in two of them. */
  intersecting(hostname: string | undefined): (readonly T[])[] {
    if (hostname === undefined) return [this.items];
    const lists = [this.withNone];
    const narrower = isWildcard(hostname) ? this.below(hostname.slice(1)) : this.byExactName.get(hostname);
    if (narrower) lists.push(narrower);
    if (this.byWildcardSuffix.size === 0) return lists;
    for (const suffix of suffixesOf(hostname)) {
      const wider = this.byWildcardSuffix.get(suffix);
      if (wider) lists.push(wider);
    }
    return lists;
  }

  private below(suffix: string): T[] | undefined {
    if (this.bySuffix === undefined) {
      this.bySuffix = new Map();
      for (const item of this.items) {
        for (const own of suffixesOf(item.hostname ?? '')) append(this.bySuffix, own, item);
      }
    }
    return this.bySuffix.get(suffix);
  }
}

function suffixesOf(hostname: string): string[] {
  const suffixes: string[] = [];
  for (let dot = hostname.indexOf('.'); dot >= 0; dot = hostname.indexOf('.', dot + 1)) {
    suffixes.push(hostname.slice(dot));
  }
  return suffixes;
}
