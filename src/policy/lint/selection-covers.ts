import { append, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Requirement } from '../../labels/internal.js';
import type { PodSelection } from '../model/pod-selection.js';
import { namespaceRequirements } from '../model/selector-logic.js';

/**
 * Finds the selections that could cover a given one, without trying the others. Each requirement of such a
 * selection follows from one of the given one's. So a selection is filed under one requirement, that with the
 * fewest entries so far, and a look-up reads the lists of the requirements that could follow.
 */
export class SelectionCovers<T> {
  private readonly unrestricted: T[] = [];
  private readonly lists = new Map<string, T[]>();
  /**
   * The selections that are filed under a NotIn: by its key, then by one other key that they require. In and
   * DoesNotExist can imply any NotIn on their key, so a look-up with those reads these lists. It skips a list
   * whose other key it does not test.
   */
  private readonly notInLists = new Map<string, Map<string, T[]>>();

  add(selection: PodSelection, value: T): void {
    const requirements = requirementsOf(selection);
    const choices = requirements.map((one) => ({ ...one, ...this.listsToJoin(one) }));
    const [chosen] = choices.sort((a, b) => a.crowd - b.crowd);
    if (chosen) for (const name of chosen.names) append(this.lists, name, value);
    else this.unrestricted.push(value);
    if (chosen?.operator !== 'NotIn') return;
    const other = requirements.find(({ key }) => key !== chosen.key) ?? chosen;
    const byOtherKey = getOrCreate(this.notInLists, chosen.key, () => new Map<string, T[]>());
    append(byOtherKey, other.key, value);
  }

  /** The value of every selection that covers this one, and of some that do not. A value may come twice. */
  candidatesFor(selection: PodSelection): T[] {
    return this.listsFor(selection).flat();
  }

  /** The same candidates, in lists that other look-ups share. */
  listsFor(selection: PodSelection): (readonly T[])[] {
    const requirements = requirementsOf(selection);
    const keys = new Set(requirements.map(({ key }) => key));
    const names = requirements.flatMap((one) => this.listsToRead(one));
    const notInLists = requirements
      .filter(({ operator }) => operator === 'In' || operator === 'DoesNotExist')
      .flatMap(({ key }) => [...(this.notInLists.get(key) ?? [])])
      .flatMap(([otherKey, list]) => (keys.has(otherKey) ? [list] : []));
    return [this.unrestricted, ...names.map((name) => this.lists.get(name) ?? NO_ITEMS), ...notInLists];
  }

  private listsToJoin({ key, operator, values }: Requirement): { names: string[]; crowd: number } {
    if (operator === 'NotIn') {
      const rarest = this.shortest(values.map((value) => `${key} NotIn ${value}`));
      return { names: [rarest], crowd: this.lengthOf(rarest) + NOT_IN_PENALTY };
    }
    const names = operator === 'In' ? values.map((value) => `${key} In ${value}`) : [`${key} ${operator}`];
    return { names, crowd: this.lengthOf(this.shortest(names)) };
  }

  private listsToRead({ key, operator, values }: Requirement): string[] {
    switch (operator) {
      case 'In':
        return [this.shortest(values.map((value) => `${key} In ${value}`)), `${key} Exists`];
      case 'NotIn':
        return values.map((value) => `${key} NotIn ${value}`);
      case 'Exists':
      case 'DoesNotExist':
        return [`${key} ${operator}`];
    }
  }

  private shortest(names: readonly string[]): string {
    return names.reduce((best, name) => (this.lengthOf(name) < this.lengthOf(best) ? name : best));
  }

  private lengthOf(name: string): number {
    return this.lists.get(name)?.length ?? 0;
  }
}

/** NotIn follows from nearly any In on its key, so it is chosen only over a list that is longer than this. */
const NOT_IN_PENALTY = 8;

/** Each key has a prefix that says whose label it is. */
function requirementsOf(selection: PodSelection): Requirement[] {
  const ofOwner = (owner: string, requirements: readonly Requirement[]) =>
    requirements.map((one) => ({ ...one, key: `${owner} ${one.key}` }));
  return [
    ...ofOwner('pod', selection.pods.requirements),
    ...ofOwner('namespace', namespaceRequirements(selection)),
  ];
}
