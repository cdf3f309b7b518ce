import assert from 'node:assert/strict';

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
