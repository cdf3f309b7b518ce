import { append } from '../../internal/data/collections.js';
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

  add(selection: PodSelection, value: T): void {
    const choices = requirementsOf(selection).map((one) => this.listsToJoin(one));
    const [chosen] = choices.sort((a, b) => a.crowd - b.crowd);
    if (chosen) for (const name of chosen.names) append(this.lists, name, value);
    else this.unrestricted.push(value);
  }

  /** The value of every selection that covers this one, and of some that do not. A value may come twice. */
  candidatesFor(selection: PodSelection): T[] {
    const names = requirementsOf(selection).flatMap((one) => this.listsToRead(one));
    return this.unrestricted.concat(names.flatMap((name): readonly T[] => this.lists.get(name) ?? NO_ITEMS));
  }

  private listsToJoin({ key, operator, values }: Requirement): { names: string[]; crowd: number } {
    if (operator === 'NotIn') {
      const rarest = this.shortest(values.map((value) => `${key} NotIn ${value}`));
      return { names: [rarest, `${key} NotIn`], crowd: this.lengthOf(rarest) + NOT_IN_PENALTY };
    }
    const names = operator === 'In' ? values.map((value) => `${key} In ${value}`) : [`${key} ${operator}`];
    return { names, crowd: this.lengthOf(this.shortest(names)) };
  }

  private listsToRead({ key, operator, values }: Requirement): string[] {
    switch (operator) {
      case 'In':
        return [this.shortest(values.map((value) => `${key} In ${value}`)), `${key} Exists`, `${key} NotIn`];
      case 'NotIn':
        return values.map((value) => `${key} NotIn ${value}`);
      case 'Exists':
        return [`${key} Exists`];
      case 'DoesNotExist':
        return [`${key} DoesNotExist`, `${key} NotIn`];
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
