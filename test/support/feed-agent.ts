import assert from 'node:assert/strict';
import { AddressSet } from '../../src/ip/index.js';

const groupsOf = (policy): string[] => [
  policy.appliedTo,
  ...[...policy.ingress, ...policy.egress].flatMap((rule) =>
    rule.addressGroups.concat(rule.portNameGroup ?? []),
  ),
];

/** A node's agent that objects to any message that is needless, or that leaves a reference dangling. */
export class StrictAgent {
  readonly groups = new Map<string, Map<string, any>>();
  readonly policies = new Map<string, any>();

  apply(messages: readonly any[]) {
    const sent = JSON.parse(JSON.stringify(messages));
    assert.deepEqual(sent, messages);
    const subjects = sent.map(({ group, policy }) => group ?? policy.key ?? policy);
    assert.equal(new Set(subjects).size, subjects.length, 'two messages about one thing');
    for (const message of sent) {
      this[message.type](message);
      for (const name of this.groupsInUse()) assert(this.groups.has(name), `${name} dangles`);
    }
    assert.deepEqual(new Set(this.groups.keys()), this.groupsInUse());
    return this;
  }

  groupsInUse() {
    return new Set([...this.policies.values()].flatMap(groupsOf));
  }

  addGroup({ group, members }) {
    assert(!this.groups.has(group));
    this.groups.set(group, new Map(members.map((member) => [member.key, member])));
  }

  patchGroup({ group, set, remove }) {
    const members = this.groups.get(group)!;
    assert(set.length + remove.length > 0);
    for (const key of remove) assert(members.delete(key));
    for (const member of set) {
      assert.notDeepEqual(members.get(member.key), member);
      members.set(member.key, member);
    }
  }

  setPolicy({ policy }) {
    assert.notDeepEqual(this.policies.get(policy.key), policy);
    this.policies.set(policy.key, policy);
  }

  removePolicy({ policy }) {
    assert(this.policies.delete(policy));
  }

  removeGroup({ group }) {
    assert(this.groups.delete(group));
  }
}

/** Whether a node lets a connection pass, worked out from nothing but the documented fields of its messages. */
export function agentAllows({ groups, policies }: StrictAgent, connection, ownAddresses: string[]): boolean {
  const { from, to, protocol, port } = connection;
  const memberAt = (group: string, address: string) =>
    [...groups.get(group)!.values()].find(({ addresses }) => addresses.includes(address));
  const nameOf = ({ key }) => key.split('/').at(-1);
  const byText = (a: string, b: string) => Number(a > b) - Number(a < b);

  function matches(rule, policy, direction: string): boolean {
    const peer = direction === 'ingress' ? from : to;
    const isAddressPeer = rule.anyPeer || AddressSet.from(rule.cidrs).has(peer);
    if (!isAddressPeer && !rule.addressGroups.some((group) => memberAt(group, peer))) return false;
    if (rule.ports[protocol].some(([first, last]) => first <= port && port <= last)) return true;
    const homes =
      direction === 'ingress' ? [policy.appliedTo] : rule.addressGroups.concat(rule.portNameGroup ?? []);
    const declared = homes.map((group) => memberAt(group, to)).find(Boolean)?.ports ?? [];
    return rule.portNames.some((wanted) => {
      const first = declared.find(
        (one) => one.name === wanted.name && (wanted.protocol ?? one.protocol) === one.protocol,
      );
      return first?.protocol === protocol && first.port === port;
    });
  }

  function sideAllows(direction: string, address: string): boolean {
    const selecting = [...policies.values()]
      .filter(({ appliedTo }) => memberAt(appliedTo, address))
      .sort((a, b) => a.priority - b.priority || byText(nameOf(a), nameOf(b)) || byText(a.key, b.key));
    const actionOf = (wanted: string) =>
      selecting
        .filter(({ tier }) => tier === wanted)
        .flatMap((policy) => policy[direction].filter((rule) => matches(rule, policy, direction)))[0]
        ?.action ?? 'pass';
    if (actionOf('admin') !== 'pass') return actionOf('admin') === 'allow';
    if (!selecting.some(({ isolates }) => isolates.includes(direction)))
      return actionOf('baseline') !== 'deny';
    return actionOf('namespace') === 'allow' || (direction === 'ingress' && ownAddresses.includes(from));
  }

  return sideAllows('egress', from) && sideAllows('ingress', to);
}
