import { addUnder, type Bucket, removeUnder } from '../../internal/data/bucket.js';
import type { FeedPortName, NamedGroup } from '../groups/named-groups.js';
import type { PodOrNode } from './read-feed.js';

interface PortNameGroup {
  readonly selection: NamedGroup;
  join(pod: PodOrNode): void;
  leave(pod: PodOrNode): void;
}

/** As `GroupIndex`, for the groups that select pods by the names of their ports. */
export class PortNameIndex<G extends PortNameGroup> {
  private readonly groupsByName = new Map<string, G>();
  private readonly groupsByPortName = new Map<string, Bucket<G>>();
  private readonly podsByPortName = new Map<string, Bucket<PodOrNode>>();

  /** Adds a pod, removes one, or replaces its earlier version. */
  editPod(pod: PodOrNode | undefined, earlier: PodOrNode | undefined): void {
    if (pod && pod.member.ports.length > 0) {
      for (const name of distinctNames(pod.member.ports)) addUnder(this.podsByPortName, name, pod);
      for (const group of this.groupsOf(pod)) group.join(pod);
    }
    if (earlier && earlier.member.ports.length > 0) {
      for (const name of distinctNames(earlier.member.ports)) removeUnder(this.podsByPortName, name, earlier);
      for (const group of this.groupsOf(earlier)) group.leave(earlier);
    }
  }

  findGroup({ name }: NamedGroup): G | undefined {
    return this.groupsByName.get(name);
  }

  addGroup(group: G): void {
    this.groupsByName.set(group.selection.name, group);
    for (const name of distinctNames(group.selection.portNames)) addUnder(this.groupsByPortName, name, group);
  }

  deleteGroup(group: G): void {
    this.groupsByName.delete(group.selection.name);
    for (const name of distinctNames(group.selection.portNames))
      removeUnder(this.groupsByPortName, name, group);
  }

  selected(selection: NamedGroup): PodOrNode[] {
    return lookUp(this.podsByPortName, selection.portNames).filter((pod) => hasPort(pod, selection));
  }

  private groupsOf(pod: PodOrNode): G[] {
    return lookUp(this.groupsByPortName, pod.member.ports).filter(({ selection }) => hasPort(pod, selection));
  }
}

function distinctNames(ports: readonly FeedPortName[] = []): Set<string> {
  return new Set(ports.map(({ name }) => name));
}

/** The items under any of the ports' names, once each. */
function lookUp<T>(buckets: ReadonlyMap<string, Bucket<T>>, ports: readonly FeedPortName[] = []): T[] {
  return [...new Set(ports.flatMap(({ name }) => [...(buckets.get(name) ?? [])]))];
}

function hasPort({ member }: PodOrNode, { portNames = [] }: NamedGroup): boolean {
  return portNames.some(({ name, protocol }) =>
    member.ports.some((port) => port.name === name && port.protocol === (protocol ?? port.protocol)),
  );
}
