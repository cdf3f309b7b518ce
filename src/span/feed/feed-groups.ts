import equal from 'fast-deep-equal';
import { getOrCreate } from '../../internal/data/collections.js';
import { isSameLabelList } from '../../internal/read/label-list.js';
import type { ParsedSelector } from '../../labels/internal.js';
import { type Batch, type Edit, Removal } from '../events/batch.js';
import { GroupIndex, type IndexedGroup } from '../groups/group-index.js';
import type { NamedGroup } from '../groups/named-groups.js';
import { MemberTable } from './member-table.js';
import { PortNameIndex } from './port-name-index.js';
import type { GroupedPolicy, PodOrNode } from './read-feed.js';

/** The pods that a subject selects, with a table for each node. Those nodes are its span. */
export interface AppliedToGroup {
  readonly definition: NamedGroup;
  readonly tablesByNode: Map<string, MemberTable>;
  readonly policies: Set<GroupedPolicy>;
}

/** The pods or Nodes that a peer selects. It exists only while some node needs it. */
export interface AddressGroup {
  readonly definition: NamedGroup;
  readonly table: MemberTable;
  /** For each node that holds it, how many of that node's policies name it. */
  readonly usesByNode: Map<string, number>;
}

/** The tables that a batch has touched. */
export interface Touched {
  readonly appliedTo: { group: AppliedToGroup; node: string; table: MemberTable; wasInSpan: boolean }[];
  readonly address: AddressGroup[];
}

/** One selection in the index, which may serve as a subject, as a peer, or as both. */
class Selection implements IndexedGroup<PodOrNode> {
  readonly selector: ParsedSelector;
  appliedTo: AppliedToGroup | undefined = undefined;
  address: AddressGroup | undefined = undefined;

  constructor(
    readonly selection: NamedGroup,
    private readonly touched: Touched,
  ) {
    this.selector = selection.pods;
  }

  join(object: PodOrNode): void {
    for (const table of this.touch(object)) table.set(object.member);
  }

  leave(object: PodOrNode): void {
    for (const table of this.touch(object)) table.remove(object.member);
  }

  private touch({ nodeName: node, member }: PodOrNode): MemberTable[] {
    const tables: MemberTable[] = [];
    if (this.appliedTo && node !== undefined) {
      const table = tableOn(this.appliedTo, node);
      if (!table.isTouched)
        this.touched.appliedTo.push({ group: this.appliedTo, node, table, wasInSpan: table.size > 0 });
      tables.push(table);
    }
    if (this.address && member.addresses.length > 0) {
      if (!this.address.table.isTouched) this.touched.address.push(this.address);
      tables.push(this.address.table);
    }
    return tables;
  }
}

/** Keeps the members of the feed's groups. `FeedState` tracks which node holds which group. */
export class FeedGroups {
  readonly pods = new GroupIndex<PodOrNode, Selection>();
  /** Nodes are indexed as if they were the pods of one namespace, `""`. */
  readonly nodes = new GroupIndex<PodOrNode, Selection>();
  private readonly portNames = new PortNameIndex<Selection>();
  private readonly touched: Touched = { appliedTo: [], address: [] };

  /** Applies a batch's namespaces, pods and Nodes, and gives the tables that changed. */
  edit(batch: Batch<PodOrNode, unknown>): Touched {
    for (const edit of batch.namespaces) this.pods.editNamespace(edit);
    for (const edit of batch.pods) this.editPodOrNode(this.pods, edit);
    for (const edit of batch.nodes) this.editPodOrNode(this.nodes, edit);
    return { appliedTo: this.touched.appliedTo.splice(0), address: this.touched.address.splice(0) };
  }

  /** The group for a subject, made and filled on first use. */
  appliedTo(definition: NamedGroup): AppliedToGroup {
    const selection = this.selectionOf(definition);
    if (selection.appliedTo) return selection.appliedTo;
    const group: AppliedToGroup = { definition, tablesByNode: new Map(), policies: new Set() };
    for (const { nodeName, member } of this.pods.selected(definition)) {
      if (nodeName !== undefined) tableOn(group, nodeName).fill(member);
    }
    selection.appliedTo = group;
    return group;
  }

  /** The group for a peer, made and filled on first use. */
  address(definition: NamedGroup): AddressGroup {
    const selection = this.selectionOf(definition);
    if (selection.address) return selection.address;
    const table = new MemberTable(definition.name);
    for (const { member } of this.indexOf(definition).selected(definition))
      if (member.addresses.length > 0) table.fill(member);
    selection.address = { definition, table, usesByNode: new Map() };
    return selection.address;
  }

  drop(role: 'appliedTo' | 'address', definition: NamedGroup): void {
    const selection = this.selectionOf(definition);
    selection[role] = undefined;
    if (!selection.appliedTo && !selection.address) this.indexOf(definition).deleteGroup(selection);
  }

  private editPodOrNode(index: GroupIndex<PodOrNode, Selection>, edit: Edit<PodOrNode>): void {
    const stored = index.findPod(edit);
    if (edit instanceof Removal) {
      if (stored === undefined || !edit.appliesTo(stored)) return;
      index.deletePod(stored);
      this.portNames.editPod(undefined, stored);
    } else if (stored && isUnchanged(stored, edit)) stored.uid = edit.uid;
    else {
      index.setPod(edit, stored);
      this.portNames.editPod(edit, stored);
    }
  }

  private indexOf({ of, portNames }: NamedGroup) {
    return portNames ? this.portNames : this[of];
  }

  private selectionOf(definition: NamedGroup): Selection {
    const index = this.indexOf(definition);
    let selection = index.findGroup(definition);
    if (selection === undefined) {
      selection = new Selection(definition, this.touched);
      index.addGroup(selection);
    }
    return selection;
  }
}

function tableOn(group: AppliedToGroup, node: string): MemberTable {
  return getOrCreate(group.tablesByNode, node, () => new MemberTable(group.definition.name));
}

function isUnchanged(stored: PodOrNode, next: PodOrNode): boolean {
  return (
    stored.nodeName === next.nodeName &&
    isSameLabelList(stored.labels, next.labels) &&
    equal(stored.member, next.member)
  );
}
