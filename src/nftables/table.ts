import { sortBy } from '../internal/data/collections.js';
import { NO_ITEMS } from '../internal/data/values.js';
import { ElementSet } from './element-set.js';

interface Chain {
  readonly rules: readonly string[];
  /** The netfilter hook of a base chain. */
  readonly hook: string | undefined;
}

/** The chains and sets that the kernel should hold, and how they differ from those of the last transaction. */
export class NftTable {
  private readonly chains = new Map<string, Chain>();
  private readonly sets = new Set<ElementSet>();
  /** For each chain that was set or deleted since the last transaction, the one that the kernel has. */
  private readonly chainsInKernel = new Map<string, Chain | undefined>();
  private readonly changedSets: ElementSet[] = [];
  private readonly deletedSets: ElementSet[] = [];
  /** The family and the name, as each command needs them. */
  private readonly id: string;

  constructor(name: string) {
    this.id = `inet ${name}`;
  }

  setChain(name: string, rules: readonly string[], hook?: string): void {
    this.recordChain(name);
    this.chains.set(name, { rules, hook });
  }

  deleteChain(name: string): void {
    this.recordChain(name);
    this.chains.delete(name);
  }

  /** The name must not be that of a set that exists, or that was deleted since the last transaction. */
  addSet(kind: ElementSet['kind'], name: string, declaration: string): ElementSet {
    const set = new ElementSet(kind, name, declaration, this.changedSets);
    this.sets.add(set);
    this.changedSets.push(set);
    return set;
  }

  deleteSet(set: ElementSet): void {
    this.sets.delete(set);
    if (set.isInKernel) this.deletedSets.push(set);
  }

  /** Replaces the table. Deleting a missing table fails, and nft 1.0.6 has no `destroy`, so it is added first. */
  script(): string {
    const commands = new Commands(this.id);
    for (const [name, chain] of sortBy([...this.chains], ([name]) => name))
      commands.changeChain(name, undefined, chain);
    for (const set of sortBy([...this.sets], ({ name }) => name)) commands.createSet(set);
    return `add table ${this.id}\ndelete table ${this.id}\nadd table ${this.id}\n${commands.text()}`;
  }

  /** The commands that bring the kernel up to date. They are then taken to have been run. */
  takeTransaction(): string {
    const commands = new Commands(this.id);
    for (const set of this.changedSets) {
      if (set.isInKernel) commands.changeElements(set);
      else if (this.sets.has(set)) commands.createSet(set);
    }
    for (const set of this.deletedSets) commands.deleteSet(set);
    for (const [name, before] of this.chainsInKernel)
      commands.changeChain(name, before, this.chains.get(name));
    this.forgetChanges();
    return commands.text();
  }

  /** Takes the kernel to hold everything, as it does once `script()` is loaded. */
  forgetChanges(): void {
    for (let set = this.changedSets.pop(); set; set = this.changedSets.pop()) set.isInKernel = true;
    if (this.deletedSets.length > 0) this.deletedSets.length = 0;
    if (this.chainsInKernel.size > 0) this.chainsInKernel.clear();
  }

  private recordChain(name: string): void {
    if (!this.chainsInKernel.has(name)) this.chainsInKernel.set(name, this.chains.get(name));
  }
}

/**
 * The commands of one transaction, in the order that the kernel needs: a chain or set is created before
 * any rule or element that names it, and deleted after the last of them.
 */
class Commands {
  private creations = '';
  private contents = '';
  private setDeletions = '';
  private chainDeletions = '';

  constructor(private readonly table: string) {}

  text(): string {
    return this.creations + this.contents + this.setDeletions + this.chainDeletions;
  }

  /** Rules are added to the end of a chain where that is enough. A flush resets the chain's counters. */
  changeChain(name: string, before: Chain | undefined, after: Chain | undefined): void {
    const chain = `${this.table} ${name}`;
    if (after && !before) {
      const base = after.hook ? ` { type filter hook ${after.hook} priority 0; policy accept; }` : '';
      this.creations += `add chain ${chain}${base}\n`;
    }
    const [oldRules, rules] = [before?.rules ?? NO_ITEMS, after?.rules ?? NO_ITEMS];
    const keepsOldRules = oldRules.every((rule, index) => rule === rules[index]);
    if (!keepsOldRules) this.contents += `flush chain ${chain}\n`;
    const added = keepsOldRules ? rules.slice(oldRules.length) : rules;
    if (added.length > 0) this.contents += `add rule ${chain} ${added.join(`\nadd rule ${chain} `)}\n`;
    if (before && !after) this.chainDeletions += `delete chain ${chain}\n`;
  }

  createSet(set: ElementSet): void {
    this.creations += `add ${set.kind} ${this.table} ${set.name} { ${set.declaration} }\n`;
    this.writeElements('add', set, set.elements());
  }

  /** A map cannot get a new verdict for a key until the old one is deleted. */
  changeElements(set: ElementSet): void {
    const { added, deleted } = set.takeChanges();
    this.writeElements('delete', set, deleted);
    this.writeElements('add', set, added);
  }

  deleteSet(set: ElementSet): void {
    this.setDeletions += `delete ${set.kind} ${this.table} ${set.name}\n`;
  }

  /** nft refuses an empty `{ }`. */
  private writeElements(verb: 'add' | 'delete', set: ElementSet, elements: readonly string[]): void {
    if (elements.length > 0)
      this.contents += `${verb} element ${this.table} ${set.name} { ${elements.join(', ')} }\n`;
  }
}
