import { getOrCreate } from '../internal/data/collections.js';
import type { FeedPortName, GroupMember } from '../span/internal.js';
import type { Dispatcher, LoadedPolicy } from './dispatcher.js';
import { addSetPair, deleteSetPair, familyOfAddress, type SetPair } from './families.js';
import { NFT_PROTOCOLS, type UseChange } from './model.js';
import { hashOf, setComment } from './names.js';
import type { NftTable } from './table.js';

/** The kernel's sets for a group: its members' addresses, or the ports that some names mean on each member. */
export interface MemberSets {
  readonly pair: SetPair;
  /** Empty for the sets of addresses. */
  readonly portNames: readonly FeedPortName[];
  /** How many times the loaded policies use them. */
  uses: number;
}

/** A group of the feed. It passes each change of its members on to its sets, and to the policies that apply to it. */
export class NodeGroup {
  /** How many policies name it. */
  uses = 0;
  /** Set by `removeGroup`. The group is dropped at the end of the batch, unless it is added again. */
  isRemoved = false;
  private readonly membersByKey = new Map<string, GroupMember>();
  private readonly setsByPortNames = new Map<string, MemberSets>();
  private readonly appliedPolicies = new Set<LoadedPolicy>();

  constructor(
    readonly name: string,
    private readonly table: NftTable,
    private readonly dispatcher: Dispatcher,
  ) {}

  replaceMembers(members: readonly GroupMember[]): void {
    for (const key of this.membersByKey.keys()) this.removeMember(key);
    for (const member of members) this.setMember(member);
  }

  setMember(member: GroupMember): void {
    const earlier = this.membersByKey.get(member.key);
    this.membersByKey.set(member.key, member);
    this.propagate('add', member);
    if (earlier) this.propagate('remove', earlier);
  }

  removeMember(key: string): void {
    const member = this.membersByKey.get(key);
    if (member === undefined) return;
    this.membersByKey.delete(key);
    this.propagate('remove', member);
  }

  /** Starts or stops applying a policy to the members. */
  editPolicy(change: UseChange, policy: LoadedPolicy): void {
    if (change === 'add') this.appliedPolicies.add(policy);
    else this.appliedPolicies.delete(policy);
    for (const member of this.membersByKey.values()) this.dispatcher.editPod(change, member, policy);
  }

  /** The sets for these port names, or with none for the addresses. They are created and filled on first use. */
  setsFor(portNames: readonly FeedPortName[]): MemberSets {
    const hasPorts = portNames.length > 0;
    return getOrCreate(this.setsByPortNames, hasPorts ? JSON.stringify(portNames) : '', (namesText) => {
      const name = hasPorts ? `ports_${hashOf(namesText + this.name)}` : `group_${hashOf(this.name)}`;
      const rest = `${hasPorts ? ' . inet_proto . inet_service' : ''}; comment "${setComment(this.name)}";`;
      const pair = addSetPair(this.table, 'set', name, (address) => `type ${address}${rest}`);
      const sets = { pair, portNames, uses: 0 };
      for (const member of this.membersByKey.values()) editElements('add', sets, member);
      return sets;
    });
  }

  deleteUnusedSets(): void {
    for (const [namesText, { pair, uses }] of this.setsByPortNames) {
      if (uses > 0) continue;
      this.setsByPortNames.delete(namesText);
      deleteSetPair(this.table, pair);
    }
  }

  private propagate(change: UseChange, member: GroupMember): void {
    for (const sets of this.setsByPortNames.values()) editElements(change, sets, member);
    for (const policy of this.appliedPolicies) this.dispatcher.editPod(change, member, policy);
  }
}

function editElements(
  change: UseChange,
  { pair, portNames }: MemberSets,
  { addresses, ports }: GroupMember,
): void {
  if (portNames.length === 0)
    for (const address of addresses) pair[familyOfAddress(address)][change](address);
  for (const { name, protocol } of portNames) {
    const found = ports.find((port) => port.name === name && (protocol ?? port.protocol) === port.protocol);
    if (found === undefined) continue;
    for (const address of addresses)
      pair[familyOfAddress(address)][change](`${address} . ${NFT_PROTOCOLS[found.protocol]} . ${found.port}`);
  }
}
