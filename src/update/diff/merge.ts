import { isSameQuantity } from '../../defaults/internal.js';
import {
  type Fields,
  getOwn,
  isAbsent,
  isFields,
  NO_FIELDS,
  type OwnFields,
  setOwn,
} from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { FieldOwnership } from './field-ownership.js';
import { mergeList } from './merge-list.js';

/**
 * One pass over both objects. It finds the differences that need a write, and builds the desired object
 * with all that is kept from the live one. It changes neither: the result shares their parts.
 */
export class Merge {
  readonly differences: FieldPair[] = [];
  readonly result: Fields;

  constructor(
    readonly judge: FieldOwnership,
    /** Whether a difference that the judge would write is to stay as it is. */
    private readonly isAccepted: (position: FieldPair) => boolean,
  ) {
    this.result = this.mergeObject(judge.root) ?? NO_FIELDS;
  }

  /** What the body has at a position. */
  valueAt(position: FieldPair): unknown {
    const { desired, live } = position;
    if (isAbsent(live)) {
      // A definition may require a null, so it stays whichever side has it.
      if (isAbsent(desired)) return desired === null ? desired : live;
      return addsByParts(position) ? this.mergeParts(position) : this.add(position);
    }
    if (isAbsent(desired)) {
      const verdict = this.judge.onLiveOnly(position);
      if (verdict === 'keep') return live;
      return verdict === 'by-parts' ? this.keepParts(position) : this.write(position);
    }
    if (Array.isArray(desired) ? Array.isArray(live) : isFields(desired) && isFields(live)) {
      return this.mergeParts(position);
    }
    if (desired === live || (position.layout?.isQuantity && isSameQuantity(desired, live))) return live;
    return this.replace(position);
  }

  /** Settles a position where the two objects have different values. */
  replace(position: FieldPair): unknown {
    return this.judge.yields(position) ? position.live : this.write(position);
  }

  /** Records a difference, unless it is accepted. */
  write(position: FieldPair): unknown {
    if (this.isAccepted(position)) return position.live;
    this.differences.push(position);
    return position.desired;
  }

  private add(position: FieldPair): unknown {
    if (!this.judge.wasDropped(position)) return this.replace(position);
    // It is worth no write, but goes along with one: the server's reason to drop it may have passed.
    return this.isAccepted(position) ? position.live : position.desired;
  }

  /** What is left of a live-only value. Nulls alone are no reason for it to stay. */
  private keepParts(position: FieldPair): unknown {
    const before = this.differences.length;
    const rest = this.mergeParts(position);
    if (this.differences.length === before) return position.live;
    return isFields(rest) && Object.values(rest).every(isAbsent) ? position.desired : rest;
  }

  private mergeParts(position: FieldPair): unknown {
    return Array.isArray(position.desired ?? position.live)
      ? mergeList(position, this)
      : this.mergeObject(position);
  }

  private mergeObject(position: FieldPair): Fields | undefined {
    const desired = isFields(position.desired) ? position.desired : NO_FIELDS;
    const live = isFields(position.live) ? position.live : NO_FIELDS;
    let copy: OwnFields | undefined;
    const settle = (name: string, ours: unknown, theirs: unknown): void => {
      const value = this.valueAt(position.field(name, ours, theirs));
      if (value === ours) return;
      copy ??= { ...desired };
      if (value === undefined) delete copy[name];
      else setOwn<unknown>(copy, name, value);
    };

    let shared = 0;
    for (const name of Object.keys(desired)) {
      const ours = desired[name];
      const theirs = ours === live[name] ? ours : getOwn(live, name);
      if (theirs !== undefined) shared++;
      if (ours !== theirs) settle(name, ours, theirs);
    }
    const liveNames = Object.keys(live);
    if (liveNames.length > shared) {
      for (const name of liveNames) if (!Object.hasOwn(desired, name)) settle(name, undefined, live[name]);
    }
    return copy ?? (position.desired as Fields | undefined);
  }
}

/** Whether each key or item of a value that only the desired object has is a change of its own. */
function addsByParts({ layout, desired, isMetadata, depth }: FieldPair): boolean {
  if (isMetadata) return depth === 2 && typeof desired === 'object';
  return layout?.isMap === true && !layout.isAtomic && isFields(desired) && Object.keys(desired).length > 0;
}
