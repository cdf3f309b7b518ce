import { NodeRanks } from './node-ranks.js';

/** A pod that is bound to a node. `NodeTable.bind` sets `node` and `slot`. */
export interface BoundPod {
  nodeName: string;
  /** Its node's id. */
  node: number;
  /** Its position among that node's pods. */
  slot: number;
}

/** The nodes that have pods. Each has a small integer id, which `NodeCounts` uses in place of its name. */
export class NodeTable<Pod extends BoundPod> {
  private readonly idsByName = new Map<string, number>();
  private readonly names: string[] = [];
  private readonly podsById: Pod[][] = [];
  private readonly freeIds: number[] = [];
  private readonly emptied: number[] = [];
  private readonly ranks = new NodeRanks(this.names);

  bind(pod: Pod): void {
    const id = this.idsByName.get(pod.nodeName) ?? this.addNode(pod.nodeName);
    pod.node = id;
    // All of a node's pods share one string.
    pod.nodeName = this.nameOf(id);
    pod.slot = (this.podsById[id] as Pod[]).push(pod) - 1;
  }

  unbind(pod: Pod): void {
    const pods = this.podsById[pod.node] as Pod[];
    const last = pods.pop() as Pod;
    if (last !== pod) {
      pods[pod.slot] = last;
      last.slot = pod.slot;
    }
    if (pods.length === 0) this.emptied.push(pod.node);
  }

  /** Frees the ids of nodes without pods. Call it at the end of a batch, whose changes still use those ids. */
  freeEmptyNodes(): void {
    for (let id = this.emptied.pop(); id !== undefined; id = this.emptied.pop()) {
      if (this.podsById[id]?.length !== 0 || !this.idsByName.delete(this.nameOf(id))) continue;
      this.names[id] = '';
      this.freeIds.push(id);
    }
  }

  get size(): number {
    return this.idsByName.size;
  }

  private nameOf(id: number): string {
    return this.names[id] as string;
  }

  podsOn(name: string): readonly Pod[] {
    const id = this.idsByName.get(name);
    return id === undefined ? [] : (this.podsById[id] as Pod[]);
  }

  /** The nodes' names, sorted. It reorders `ids`. */
  sortedNames(ids: number[]): string[] {
    this.ranks.sort(ids);
    const names = new Array<string>(ids.length);
    for (let index = 0; index < ids.length; index++) names[index] = this.nameOf(ids[index] as number);
    return names;
  }

  private addNode(name: string): number {
    const id = this.freeIds.pop() ?? this.names.length;
    this.idsByName.set(name, id);
    this.names[id] = name;
    this.podsById[id] = [];
    this.ranks.invalidate();
    return id;
  }
}
