/**
 * A named set or verdict map. It counts the uses of each element, because two pods can share an address
 * for a moment. A map's element includes its verdict: `192.0.2.1 : jump policy`.
 */
export class ElementSet {
  private readonly usesByElement = new Map<string, number>();
  /** For each element that came or went since the last transaction, whether the kernel has it. */
  private changes: Map<string, boolean> | undefined = undefined;
  /** False until a transaction has created it. Until then its changes are not recorded. */
  isInKernel = false;

  constructor(
    readonly kind: 'set' | 'map',
    readonly name: string,
    /** What stands between the braces of `add set`. */
    readonly declaration: string,
    /** The table's list of the sets that the next transaction must change. */
    private readonly changed: ElementSet[],
  ) {}

  add(element: string): void {
    const uses = this.usesByElement.get(element) ?? 0;
    this.usesByElement.set(element, uses + 1);
    if (uses === 0) this.record(element, false);
  }

  /** Removes one use of an element that was added. */
  remove(element: string): void {
    const uses = this.usesByElement.get(element) as number;
    if (uses > 1) this.usesByElement.set(element, uses - 1);
    else {
      this.usesByElement.delete(element);
      this.record(element, true);
    }
  }

  /** Sorted, so that the order of past changes does not show. */
  elements(): string[] {
    return [...this.usesByElement.keys()].sort();
  }

  /** The net change since the last call. Of a map's deleted elements it gives only the keys. */
  takeChanges(): { added: string[]; deleted: string[] } {
    const added: string[] = [];
    const deleted: string[] = [];
    for (const [element, wasThere] of this.changes ?? []) {
      if (this.usesByElement.has(element) === wasThere) continue;
      if (!wasThere) added.push(element);
      else deleted.push(this.kind === 'map' ? element.slice(0, element.indexOf(' ')) : element);
    }
    this.changes = undefined;
    return { added, deleted };
  }

  private record(element: string, wasThere: boolean): void {
    if (!this.isInKernel) return;
    if (this.changes === undefined) {
      this.changes = new Map();
      this.changed.push(this);
    }
    if (!this.changes.has(element)) this.changes.set(element, wasThere);
  }
}
