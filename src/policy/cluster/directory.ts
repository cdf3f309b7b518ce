import { NO_ITEMS } from '../../internal/data/values.js';
import type { PodOrWorkload } from '../model/endpoints.js';
import { hashText } from './hash.js';

const SLOT = 3;

/**
 * Pods and workloads by a text, such as a name or an address. Several may share one.
 *
 * A Map would do, but finding its two ends is half the time of a check in a large cluster, nearly all of
 * it spent waiting for memory. Here a slot holds `hash, text, member` side by side, and a clash takes the
 * next.
 */
export class Directory {
  private readonly slots: (number | string | PodOrWorkload | PodOrWorkload[] | undefined)[];
  private readonly mask: number;

  /** It never grows, so `capacity` is the most texts that it can hold. */
  constructor(capacity: number) {
    this.mask = 2 ** Math.ceil(Math.log2(2 * capacity + 1)) - 1;
    this.slots = new Array((this.mask + 1) * SLOT).fill(undefined);
  }

  /** Says whether the text is new. */
  add(text: string, member: PodOrWorkload): boolean {
    const hash = hashText(0, text);
    const at = this.slotOf(hash, text);
    const earlier = this.slots[at + 2] as PodOrWorkload | PodOrWorkload[] | undefined;
    this.slots[at] = hash;
    this.slots[at + 1] = text;
    if (earlier === undefined || earlier === member) this.slots[at + 2] = member;
    else if (!Array.isArray(earlier)) this.slots[at + 2] = [earlier, member];
    else if (earlier.at(-1) !== member) earlier.push(member);
    return earlier === undefined;
  }

  get(text: string): readonly PodOrWorkload[] {
    const found = this.slots[this.slotOf(hashText(0, text), text) + 2] as
      | PodOrWorkload
      | PodOrWorkload[]
      | undefined;
    return found === undefined ? NO_ITEMS : Array.isArray(found) ? found : [found];
  }

  /** The slot that has the text, or else the free one where it belongs. */
  private slotOf(hash: number, text: string): number {
    const { slots, mask } = this;
    for (let index = hash & mask; ; index = (index + 1) & mask) {
      const at = index * SLOT;
      if (slots[at] === undefined || (slots[at] === hash && slots[at + 1] === text)) return at;
    }
  }
}
