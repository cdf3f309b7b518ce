/** Something with a number that spreads it over a cache. Numbers may repeat. */
interface Numbered {
  readonly id: number;
}

const FIRST_CAPACITY = 64;

/**
 * Remembers a value for a pair of objects. A pair may replace another, so that listing millions of connections
 * takes bounded memory.
 */
export class PairCache<T extends Numbered> {
  /** Three entries for each slot: the pair, and its value. */
  private slots = emptySlots<T>(FIRST_CAPACITY);
  private capacity = FIRST_CAPACITY;
  private stored = 0;

  /** It stops growing once it has `wanted` slots. */
  constructor(private readonly wanted: number) {}

  get(a: T, b: T): T | undefined {
    const { slots } = this;
    const at = this.slotOf(a, b);
    return slots[at] === a && slots[at + 1] === b ? slots[at + 2] : undefined;
  }

  /** Returns the value. */
  set(a: T, b: T, value: T): T {
    if (this.capacity < this.wanted && 2 * ++this.stored > this.capacity) this.grow();
    this.put(a, b, value);
    return value;
  }

  private put(a: T, b: T, value: T): void {
    const at = this.slotOf(a, b);
    this.slots[at] = a;
    this.slots[at + 1] = b;
    this.slots[at + 2] = value;
  }

  private slotOf(a: T, b: T): number {
    const hash = Math.imul(Math.imul(a.id, 0x9e3779b1) ^ b.id, 0x85ebca6b);
    return 3 * ((hash ^ (hash >>> 15)) & (this.capacity - 1));
  }

  private grow(): void {
    const old = this.slots;
    this.capacity *= 2;
    this.slots = emptySlots(this.capacity);
    for (let at = 0; at < old.length; at += 3) {
      if (old[at]) this.put(old[at] as T, old[at + 1] as T, old[at + 2] as T);
    }
  }
}

function emptySlots<T>(capacity: number): (T | undefined)[] {
  return new Array<T | undefined>(3 * capacity).fill(undefined);
}
