const FREE = -1;

/**
 * A map from node id to a count above zero. It is a hash table with linear probing in one flat array,
 * `[node, count, node, count, …]`. Each selector has one, and a pod event changes several. With a Map
 * instead, a pod event takes up to 1.3 times as long.
 */
export class NodeCounts {
  size = 0;
  private slots: number[];

  constructor(expectedNodes: number) {
    this.slots = freeSlots(expectedNodes);
  }

  copy(): NodeCounts {
    const copy = new NodeCounts(0);
    copy.size = this.size;
    copy.slots = this.slots.slice();
    return copy;
  }

  /** The nodes, in no promised order. */
  nodes(): number[] {
    const { slots } = this;
    const nodes = new Array<number>(this.size);
    for (let at = 0, length = 0; at < slots.length; at += 2) {
      if (slots[at] !== FREE) nodes[length++] = slots[at] as number;
    }
    return nodes;
  }

  /** Adds one, and says whether the count was zero. */
  increment(node: number): boolean {
    const { slots } = this;
    const at = this.find(node);
    if (slots[at] === node) {
      (slots[at + 1] as number)++;
      return false;
    }
    slots[at] = node;
    slots[at + 1] = 1;
    if (++this.size * 8 > slots.length * 3) this.resize();
    return true;
  }

  /** Subtracts one from a count above zero, and says whether it is now zero. */
  decrement(node: number): boolean {
    const { slots } = this;
    const at = this.find(node);
    if (--(slots[at + 1] as number) > 0) return false;
    this.closeGap(at);
    if (--this.size * 32 < slots.length && slots.length > 32) this.resize();
    return true;
  }

  /** The node's slot, or the free slot in which it would be stored. */
  private find(node: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let at = hashOf(node) & mask;
    while (slots[at] !== node && slots[at] !== FREE) at = (at + 2) & mask;
    return at;
  }

  /** Frees a slot. A search stops at a free slot, so later entries that were displaced past it move back. */
  private closeGap(slot: number): void {
    const { slots } = this;
    const mask = slots.length - 2;
    let gap = slot;
    for (let at = (gap + 2) & mask; slots[at] !== FREE; at = (at + 2) & mask) {
      const node = slots[at] as number;
      if (((at - (hashOf(node) & mask)) & mask) < ((at - gap) & mask)) continue;
      slots[gap] = node;
      slots[gap + 1] = slots[at + 1] as number;
      gap = at;
    }
    slots[gap] = FREE;
  }

  private resize(): void {
    const old = this.slots;
    this.slots = freeSlots(this.size);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === FREE) continue;
      const at = this.find(old[from] as number);
      this.slots[at] = old[from] as number;
      this.slots[at + 1] = old[from + 1] as number;
    }
  }
}

/** An empty table that is at most three quarters full with this many nodes. */
function freeSlots(nodes: number): number[] {
  let length = 4;
  while (nodes * 8 > length * 3) length *= 2;
  const slots = new Array<number>(length);
  for (let at = 0; at < length; at++) slots[at] = FREE;
  return slots;
}

/** Fibonacci hashing. Node ids are consecutive, and would form long runs under linear probing. */
function hashOf(node: number): number {
  return Math.imul(node, 0x9e3779b1) >>> 10;
}
