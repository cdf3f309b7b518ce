import { sortBy } from '../../internal/data/collections.js';

/** A pod as the node table sees it. The table sets both numbers. */
export interface BoundPod {
  nodeName: string;
  /** Its node's id. */
  node: number;
  /** Its position among that node's pods. */
  slot: number;
}

/** Up to this many nodes, an insertion sort beats the call of a typed array's. */
const FEW_NODES = 24;

/**
 * The nodes that have pods, each with a small number that stands for it in the count tables, and with its
 * rank by name, so that a span is sorted as numbers.
 */
export class NodeTable<Pod extends BoundPod> {
  private readonly idsByName = new Map<string, number>();
  private readonly names: string[] = [];
  private readonly podsById: Pod[][] = [];
  private readonly freeIds: number[] = [];
  private readonly emptied: number[] = [];
  private ranks = new Int32Array(0);
  private idsByRank: readonly number[] = [];
  private ranksAreStale = false;
  /** Names sorted the slow way since the ranks went stale. When that has cost as much, we rank again. */
  private debt = 0;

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

  /** Forgets the nodes left without pods. Not before a batch's end: its changes still name them. */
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
    this.sort(ids);
    const names = new Array<string>(ids.length);
    for (let index = 0; index < ids.length; index++) names[index] = this.nameOf(ids[index] as number);
    return names;
  }

  private sort(ids: number[]): number[] {
    if (ids.length < 2) return ids;
    if (this.ranksAreStale) {
      this.debt += ids.length;
      if (this.debt < this.names.length) return this.sortByName(ids);
      this.rank();
    }
    const { ranks, idsByRank } = this;
    if (ids.length <= FEW_NODES) return insertionSort(ids, ranks);
    const order = new Int32Array(ids.length);
    for (let index = 0; index < ids.length; index++) order[index] = ranks[ids[index] as number] as number;
    order.sort();
    for (let index = 0; index < ids.length; index++) ids[index] = idsByRank[order[index] as number] as number;
    return ids;
  }

  private sortByName(ids: number[]): number[] {
    return sortBy(ids, (id) => this.nameOf(id));
  }

  private rank(): void {
    this.idsByRank = this.sortByName([...this.idsByName.values()]);
    this.ranks = new Int32Array(this.names.length);
    for (const [rank, id] of this.idsByRank.entries()) this.ranks[id] = rank;
    this.ranksAreStale = false;
    this.debt = 0;
  }

  private addNode(name: string): number {
    const id = this.freeIds.pop() ?? this.names.length;
    this.idsByName.set(name, id);
    this.names[id] = name;
    this.podsById[id] = [];
    this.ranksAreStale = true;
    return id;
  }
}

function insertionSort(ids: number[], ranks: Int32Array): number[] {
  for (let index = 1; index < ids.length; index++) {
    const id = ids[index] as number;
    const rank = ranks[id] as number;
    let position = index;
    for (; position > 0 && (ranks[ids[position - 1] as number] as number) > rank; position--) {
      ids[position] = ids[position - 1] as number;
    }
    ids[position] = id;
  }
  return ids;
}
