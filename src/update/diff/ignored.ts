import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isFields, NO_ITEMS, type OwnFields, setOwn } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { withKeyDefaults } from '../fields/item-key.js';
import { isEmpty, namesIn } from '../fields/json.js';
import { overlaps, type PathPattern } from '../fields/path-pattern.js';
import type { KeepContext, KeepRule } from '../rules/kind-row.js';
import type { Parsed } from '../rules/kind-table.js';
import { keepUnpaired, listKeysOf, type Partners, pairByKey } from './list-pairing.js';

interface Rule {
  readonly pattern: PathPattern;
  /** Without it, the rule holds for every field that the pattern names. */
  readonly holdsFor?: (field: FieldPair) => boolean;
}

/** A kind's keep rules, in the form that `Ignored` takes. */
export function asIgnoreRules(rules: readonly Parsed<KeepRule>[], context: KeepContext): Rule[] {
  return rules.map(({ pattern, decide }) => ({
    pattern,
    holdsFor: (field) => !decide || decide(field, context) === 'keep',
  }));
}

/** Gives the value to send for an ignored field. */
type Choose = (field: FieldPair) => unknown;

/** Above this many pairs of items, two lists with no keys are paired by position alone. */
const MOST_COMPARISONS = 10_000;

/** The fields whose live value wins even against a desired one: the caller's `ignore`, and a kind's own rules. */
export class Ignored {
  private readonly rules: readonly Rule[];

  constructor(paths: readonly PathPattern[], kindRules: readonly Rule[] = NO_ITEMS) {
    this.rules = [...paths.map((pattern) => ({ pattern })), ...kindRules];
  }

  /** Whether a rule names this very field. */
  has(field: FieldPair): boolean {
    return this.rules.some(
      ({ pattern, holdsFor }) =>
        pattern.length === field.depth && overlaps(pattern, field) && (!holdsFor || holdsFor(field)),
    );
  }

  /** Whether a rule may name something inside this field. */
  hasInside(field: FieldPair): boolean {
    return this.rules.some(({ pattern }) => pattern.length > field.depth && overlaps(pattern, field));
  }

  /** The desired value, with `choose`'s value for each ignored field in it. A new list item stays as desired. */
  overlay(field: FieldPair, choose: Choose): unknown {
    if (this.has(field)) return choose(field);
    const value = field.desired ?? field.live;
    if (typeof value !== 'object' || value === null || !this.hasInside(field)) return field.desired;
    const result = Array.isArray(value) ? this.overlayList(field, choose) : this.overlayObject(field, choose);
    if (!isEmpty(result)) return result;
    if (field.desired === undefined || isEmpty(field.desired)) return field.desired;
    // An emptied value is left out, except inside an atomic one, where `{}` often means "all".
    return field.isItem || (field.live !== undefined && atomicAround(field)) ? result : undefined;
  }

  private overlayObject(object: FieldPair, choose: Choose): OwnFields {
    const result = { ...objectAt(object.desired) };
    for (const name of namesIn(object.desired, object.live)) {
      const value = this.overlay(
        object.field(name, valueAt(object.desired, name), valueAt(object.live, name)),
        choose,
      );
      if (value === undefined) delete result[name];
      else setOwn<unknown>(result, name, value);
    }
    return result;
  }

  private overlayList(list: FieldPair, choose: Choose): unknown[] {
    const keys = listKeysOf(list);
    const desired = listAt(list.desired);
    const partners = keys
      ? pairByKey(
          desired.map((item) => withKeyDefaults(item, keys, list.layout?.below(0))),
          listAt(list.live),
          keys,
        )
      : this.pairUnkeyed(list);
    const keptAfter = keepUnpaired(list, partners, (item) => (this.has(item) ? choose(item) : undefined));
    const result = keptAfter.get(undefined) ?? [];
    for (const [index, partner] of partners.entries()) {
      const item = list.item(index, partner);
      const value = partner !== undefined || this.has(item) ? this.overlay(item, choose) : item.desired;
      if (value !== undefined) result.push(value);
      if (partner !== undefined) for (const kept of keptAfter.get(partner) ?? NO_ITEMS) result.push(kept);
    }
    return result;
  }

  /** Pairs items that are equal apart from what is ignored, and then the rest by position. */
  private pairUnkeyed(list: FieldPair): Partners {
    const desired = [...listAt(list.desired).keys()];
    const live = [...listAt(list.live).keys()].filter((index) => !this.has(list.item(undefined, index)));
    const unpaired = new Set(live);
    const isPairable = (index: number): boolean => !this.has(list.item(index, undefined));
    const take = (index: number | undefined): number | undefined =>
      unpaired.delete(index ?? -1) ? index : undefined;
    const candidates = desired.length * live.length <= MOST_COMPARISONS ? live : NO_ITEMS;
    const equal = desired.map((index) =>
      isPairable(index)
        ? take(candidates.find((other) => unpaired.has(other) && this.isContained(list.item(index, other))))
        : undefined,
    );
    let position = 0;
    return equal.map((partner, index) => {
      const samePosition = isPairable(index) ? live[position++] : undefined;
      return partner ?? take(samePosition);
    });
  }

  /** Whether the live value has all that the desired one sets, apart from ignored fields. It may have defaults too. */
  private isContained(field: FieldPair): boolean {
    const { desired, live } = field;
    if (this.has(field)) return true;
    if (isFields(desired)) {
      return Object.keys(desired).every((name) =>
        this.isContained(field.field(name, desired[name], valueAt(live, name))),
      );
    }
    if (!Array.isArray(desired)) return isSame(desired, live);
    return (
      desired.length === listAt(live).length &&
      desired.every((_, index) => this.isContained(field.item(index, index)))
    );
  }
}

/** The outermost atomic value that is this field or contains it. */
export function atomicAround(field: FieldPair | undefined): FieldPair | undefined {
  return field?.chain.find((outer) => outer.isAtomic);
}
