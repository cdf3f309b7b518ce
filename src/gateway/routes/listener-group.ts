import { append, getOrCreate } from '../../internal/data/collections.js';
import { type ParsedSelector, SelectorIndex } from '../../labels/internal.js';
import type { ListenerState } from '../listeners/health.js';
import { HostnameIndex, sharesHost } from '../model/hostnames.js';
import { admitsNamespace, type LabelledNamespace, toSelector } from '../read/namespaces.js';

/** The parts of a route that decide which listeners it attaches to. */
export interface AttachingRoute {
  readonly kind: string;
  readonly namespace: LabelledNamespace;
  readonly hostnames: readonly string[];
}

/** Listeners with the same `allowedRoutes`. */
interface AllowedRoutesGroup {
  readonly selector: ParsedSelector;
  readonly sample: ListenerState;
  readonly listeners: ListenerState[];
}

/** Up to this many listeners get no index. With one for every Gateway, status takes 1.25 times as long. */
const SCANNED_LISTENERS = 8;

/**
 * The listeners that a parentRef names: all of one object's, or those with one name or port. A route's listeners
 * are found by hostname or else by namespace, through indexes that are built on first use.
 */
export class ListenerGroup {
  private byName: Map<string, ListenerGroup> | undefined = undefined;
  private byPort: Map<number, ListenerGroup> | undefined = undefined;
  private byHostname: HostnameIndex<ListenerState> | undefined = undefined;
  private groups: SelectorIndex<AllowedRoutesGroup> | undefined = undefined;
  private meaningless: boolean | undefined = undefined;

  constructor(private readonly listeners: readonly ListenerState[]) {}

  /** Those with this name and port, where given; `undefined` if there is none. */
  narrow(name: string | undefined, port: number | undefined): ListenerGroup | undefined {
    if (name !== undefined) {
      this.byName ??= this.split(({ resolved }) => resolved.spec.name);
      return this.byName.get(name)?.narrow(undefined, port);
    }
    if (port === undefined) return this.listeners.length > 0 ? this : undefined;
    this.byPort ??= this.split(({ resolved }) => resolved.spec.port);
    return this.byPort.get(port);
  }

  /** The listeners to which the route attaches, each once. */
  matching(route: AttachingRoute): ListenerState[] {
    const candidates = this.listeners.length > SCANNED_LISTENERS ? this.lookUp(route) : this.listeners;
    return candidates.filter(
      (listener) => admits(listener, route) && sharesHost(listener.hostname, route.hostnames),
    );
  }

  /** Whether some listener admits the route's kind and namespace. */
  admitsAny(route: AttachingRoute): boolean {
    return this.admittingGroups(route).length > 0;
  }

  hasMeaninglessSelector(): boolean {
    this.meaningless ??= this.listeners.some(({ namespaces }) => namespaces.from === 'meaningless');
    return this.meaningless;
  }

  /** Narrows the listeners by an index. All that the route attaches to are in the result. */
  private lookUp(route: AttachingRoute): ListenerState[] {
    if (route.hostnames.length === 0)
      return this.admittingGroups(route).flatMap(({ listeners }) => listeners);
    this.byHostname ??= new HostnameIndex(this.listeners);
    const lists = new Set<readonly ListenerState[]>();
    for (const hostname of route.hostnames)
      for (const list of this.byHostname.intersecting(hostname)) lists.add(list);
    const listeners = new Set<ListenerState>();
    for (const list of lists) for (const listener of list) listeners.add(listener);
    return [...listeners];
  }

  private admittingGroups(route: AttachingRoute): AllowedRoutesGroup[] {
    this.groups ??= indexByAllowedRoutes(this.listeners);
    return this.groups.matching(route.namespace.labels).filter(({ sample }) => admits(sample, route));
  }

  private split<Key>(keyOf: (listener: ListenerState) => Key): Map<Key, ListenerGroup> {
    const parts = new Map<Key, ListenerState[]>();
    for (const listener of this.listeners) append(parts, keyOf(listener), listener);
    const groups = new Map<Key, ListenerGroup>();
    for (const [key, listeners] of parts) groups.set(key, new ListenerGroup(listeners));
    return groups;
  }
}

function admits({ kinds, namespaces }: ListenerState, route: AttachingRoute): boolean {
  return kinds.includes(route.kind) && admitsNamespace(namespaces, route.namespace);
}

function indexByAllowedRoutes(listeners: readonly ListenerState[]): SelectorIndex<AllowedRoutesGroup> {
  const groups = new Map<string, AllowedRoutesGroup>();
  for (const listener of listeners) {
    const { from } = listener.namespaces;
    const selector = toSelector(listener.namespaces);
    if (selector === undefined) continue;
    const group: AllowedRoutesGroup = getOrCreate(
      groups,
      `${listener.kinds} ${from} ${selector.text}`,
      () => ({
        selector,
        sample: listener,
        listeners: [],
      }),
    );
    group.listeners.push(listener);
  }
  const index = new SelectorIndex<AllowedRoutesGroup>();
  for (const group of groups.values()) index.add(group);
  return index;
}
