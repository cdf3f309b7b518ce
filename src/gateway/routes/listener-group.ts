import { append, getOrCreate } from '../../internal/data/collections.js';
import { type Selector, SelectorIndex } from '../../labels/internal.js';
import type { ListenerState } from '../listeners/health.js';
import { HostnameIndex, sharesHost } from '../model/hostnames.js';
import { admitsNamespace, type Namespace, toSelector } from '../read/namespaces.js';

/** A route, as `allowedRoutes` and hostnames see it. */
export interface Applicant {
  readonly kind: string;
  readonly namespace: Namespace;
  readonly hostnames: readonly string[];
}

/** Listeners that admit the same routes, hostnames apart. */
interface AllowedRoutesGroup {
  readonly selector: Selector;
  readonly sample: ListenerState;
  readonly listeners: ListenerState[];
}

/** Up to this many listeners, a look at each is quicker than any table. */
const SCANNED_LISTENERS = 6;

/**
 * The listeners that a parentRef names: all of one object's, or those with one name or port. A route finds
 * its own by hostname or else by namespace, without a look at the others. Each table is built on first use.
 */
export class ListenerGroup {
  private byName: Map<string, ListenerGroup> | undefined = undefined;
  private byPort: Map<number, ListenerGroup> | undefined = undefined;
  private byHostname: HostnameIndex<ListenerState> | undefined = undefined;
  private doors: SelectorIndex<AllowedRoutesGroup> | undefined = undefined;
  private meaningless: boolean | undefined = undefined;

  constructor(private readonly listeners: readonly ListenerState[]) {}

  /** Those with this name and port, where given; `undefined` if there is none. */
  narrow(name: string | undefined, port: number | undefined): ListenerGroup | undefined {
    if (name !== undefined) {
      this.byName ??= this.split(({ verdict }) => verdict.spec.name);
      return this.byName.get(name)?.narrow(undefined, port);
    }
    if (port === undefined) return this.listeners.length > 0 ? this : undefined;
    this.byPort ??= this.split(({ verdict }) => verdict.spec.port);
    return this.byPort.get(port);
  }

  /** Calls `visit` for each to which the route attaches, perhaps twice, and says whether there was one. */
  forEachMatch(route: Applicant, visit: (listener: ListenerState) => void): boolean {
    let found = false;
    const isScanned = this.listeners.length <= SCANNED_LISTENERS;
    for (const listener of isScanned ? this.listeners : this.candidates(route)) {
      if (!admits(listener, route) || (isScanned && !sharesHost(listener.hostname, route.hostnames)))
        continue;
      visit(listener);
      found = true;
    }
    return found;
  }

  /** Whether some listener admits the route's kind and namespace. */
  admitsAny(route: Applicant): boolean {
    if (this.listeners.length > SCANNED_LISTENERS) return this.openDoors(route).length > 0;
    return this.listeners.some((listener) => admits(listener, route));
  }

  hasMeaninglessSelector(): boolean {
    this.meaningless ??= this.listeners.some(({ namespaces }) => namespaces.from === 'meaningless');
    return this.meaningless;
  }

  /** Listeners that share a host with the route, among them all that admit it. */
  private candidates(route: Applicant): ListenerState[] {
    if (route.hostnames.length === 0) return this.openDoors(route).flatMap(({ listeners }) => listeners);
    this.byHostname ??= new HostnameIndex(this.listeners);
    const lists = new Set<readonly ListenerState[]>();
    for (const hostname of route.hostnames)
      for (const list of this.byHostname.intersecting(hostname)) lists.add(list);
    return [...lists].flat();
  }

  private openDoors(route: Applicant): AllowedRoutesGroup[] {
    this.doors ??= fileDoors(this.listeners);
    return this.doors.matching(route.namespace.labels).filter(({ sample }) => admits(sample, route));
  }

  private split<Key>(keyOf: (listener: ListenerState) => Key): Map<Key, ListenerGroup> {
    const parts = new Map<Key, ListenerState[]>();
    for (const listener of this.listeners) append(parts, keyOf(listener), listener);
    const groups = new Map<Key, ListenerGroup>();
    for (const [key, listeners] of parts) groups.set(key, new ListenerGroup(listeners));
    return groups;
  }
}

function admits({ kinds, namespaces }: ListenerState, route: Applicant): boolean {
  return kinds.includes(route.kind) && admitsNamespace(namespaces, route.namespace);
}

function fileDoors(listeners: readonly ListenerState[]): SelectorIndex<AllowedRoutesGroup> {
  const doors = new Map<string, AllowedRoutesGroup>();
  for (const listener of listeners) {
    const { from } = listener.namespaces;
    const selector = toSelector(listener.namespaces);
    if (selector === undefined) continue;
    const door: AllowedRoutesGroup = getOrCreate(doors, `${listener.kinds} ${from} ${selector.text}`, () => ({
      selector,
      sample: listener,
      listeners: [],
    }));
    door.listeners.push(listener);
  }
  const index = new SelectorIndex<AllowedRoutesGroup>();
  for (const door of doors.values()) index.add(door);
  return index;
}
