import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import { createNftRuleset } from '../../src/nftables/index.js';
import { createNodeFeed } from '../../src/span/index.js';
import { FakeNft } from '../support/fake-nft.js';
import {
  addGroup,
  feedRule,
  member,
  patchGroup,
  removeGroup,
  removePolicy,
  setPolicy,
} from '../support/feed-messages.js';
import { deepFreeze } from '../support/inputs.js';
import { anyHistory, LENIENT } from '../support/node-clusters.js';

const ONLY_ELEMENTS = /^(?:(?:add|delete) element .*\n)*$/;

test('after any batches the kernel holds what a fresh script would load, and patches change only elements', () => {
  let patches = 0;
  for (const history of fc.sample(anyHistory({ batches: 8, invalid: true }), { seed: 1, numRuns: 30 })) {
    const feed = createNodeFeed(collectResources(history.objects, LENIENT), LENIENT);
    const [ruleset, merged] = [0, 1].map(() => createNftRuleset(feed.snapshot('one')));
    const [kernel, mergedKernel] = [0, 1].map(() => new FakeNft().load(ruleset.script()));
    const all = [];
    for (const events of history.batches) {
      const messages = deepFreeze(feed.apply(events).find(({ node }) => node === 'one')?.messages ?? []);
      const text = ruleset.apply(messages);
      if (messages.length > 0 && messages.every(({ type }) => type === 'patchGroup')) {
        expect(text).toMatch(ONLY_ELEMENTS);
        patches++;
      }
      const script = createNftRuleset(feed.snapshot('one')).script();
      expect(ruleset.script()).toBe(script);
      expect(kernel.load(text)).toEqual(new FakeNft().load(script));
      all.push(...messages);
    }
    // An agent that has fallen behind may join batches, in which a group or policy goes and comes back.
    expect(mergedKernel.load(merged.apply(all))).toEqual(kernel);
  }
  expect(patches).toBeGreaterThan(30);
});

const DB = 'AppliedToGroup/shop/pods(app=db)';
const FROM_WEB = { ingress: [feedRule({ addressGroups: ['web'] })] };
const SHOP = [
  addGroup(DB, member('db', ['192.0.2.1'])),
  addGroup('web', member('web', ['192.0.2.3'])),
  setPolicy('NetworkPolicy/shop/db', DB, FROM_WEB),
];
const commandsOf = (text: string) =>
  text
    .replace(/_[0-9a-v]{32}/g, '')
    .replaceAll(' inet kube_policy', '')
    .split('\n')
    .slice(0, -1);

test("a peer's event is one element, and an address stays while any member has it", () => {
  const ruleset = createNftRuleset(SHOP);
  const apply = (set, remove?) => commandsOf(ruleset.apply([patchGroup('web', set, remove)]));
  expect(apply([member('new', ['192.0.2.3', '2001:DB8::3'])])).toEqual([
    'add element group_ipv6 { 2001:db8::3 }',
  ]);
  expect(apply([], ['web'])).toEqual([]);
  expect(apply([], ['new'])).toEqual([
    'delete element group_ipv4 { 192.0.2.3 }',
    'delete element group_ipv6 { 2001:db8::3 }',
  ]);
});

test.each([
  { batch: 'no message', messages: [] },
  { batch: 'the snapshot again', messages: SHOP },
  {
    batch: 'the removal of a member or policy that is not there',
    messages: [patchGroup('web', [], ['gone']), removePolicy('gone')],
  },
  {
    batch: 'a removal that is undone',
    messages: [removePolicy('NetworkPolicy/shop/db'), removeGroup('web'), ...SHOP],
  },
  { batch: 'a group that no policy names', messages: [addGroup('spare', member('a', ['192.0.2.9']))] },
])('$batch changes nothing', ({ messages }) => {
  expect(createNftRuleset(SHOP).apply(messages)).toBe('');
});

test('an edit rewrites only the direction that changed', () => {
  const both = (port: number) =>
    setPolicy('NetworkPolicy/shop/db', DB, {
      ...FROM_WEB,
      isolates: ['egress', 'ingress'],
      egress: [
        feedRule({
          path: 'spec.egress[0]',
          anyPeer: true,
          ports: { TCP: [], UDP: [[port, port]], SCTP: [] },
        }),
      ],
    });
  expect(commandsOf(createNftRuleset([...SHOP, both(53)]).apply([both(54)]))).toEqual([
    'flush chain policy_egress',
    'add rule policy_egress udp dport 54 counter accept comment "NetworkPolicy/shop/db spec.egress[0]"',
  ]);
});

test('adding a policy takes the same commands whatever else the node has', () => {
  const others = Array.from({ length: 200 }, (_, index) => {
    const group = `AppliedToGroup/other-${index % 50}/pods(app=${index})`;
    return [
      addGroup(group, member('pod', [`198.51.100.${index}`])),
      setPolicy(`NetworkPolicy/other-${index % 50}/p${index}`, group, FROM_WEB),
    ];
  }).flat();
  const added = [setPolicy('NetworkPolicy/shop/more', DB, FROM_WEB)];
  expect(createNftRuleset([...SHOP, ...others]).apply(added)).toBe(
    createNftRuleset([...SHOP, ...others.slice(0, 2), ...others.slice(100, 102)]).apply(added),
  );
});

test('pods of two namespaces that share an address change only elements, and leave no trace', () => {
  const other = 'AppliedToGroup/other/pods()';
  const start = [...SHOP, addGroup(other), setPolicy('NetworkPolicy/other/a', other, FROM_WEB)];
  const ruleset = createNftRuleset(start);
  const kernel = new FakeNft().load(ruleset.script());
  const history = [...start];
  for (const message of [
    patchGroup(other, [member('new', ['192.0.2.1'])]),
    addGroup('AppliedToGroup/third/pods()'),
    setPolicy('NetworkPolicy/third/a', 'AppliedToGroup/third/pods()'),
    setPolicy('NetworkPolicy/third/b', 'AppliedToGroup/third/pods()'),
    removePolicy('NetworkPolicy/third/b'),
    patchGroup(DB, [], ['db']),
  ]) {
    const text = ruleset.apply([message]);
    if (message.type === 'patchGroup') expect(text).toMatch(ONLY_ELEMENTS);
    history.push(message);
    expect(kernel.load(text)).toEqual(new FakeNft().load(createNftRuleset(history).script()));
  }
});

test('port ranges and CIDRs that overlap are merged, since nft would refuse them', () => {
  const ports = {
    TCP: [
      [85, 100],
      [80, 90],
      [101, 101],
      [443, 443],
    ],
    UDP: [],
    SCTP: [],
  };
  const rule = feedRule({ cidrs: ['192.0.2.0/25', '192.0.2.7/24', '203.0.113.1/32'], ports });
  expect(createNftRuleset([SHOP[0], setPolicy('a', DB, { ingress: [rule] })]).script()).toContain(
    'ip saddr { 192.0.2.0/24, 203.0.113.1 } tcp dport { 80-101, 443 } counter accept',
  );
});

test('sourceOf reads the comments of current rules only', () => {
  const ruleset = createNftRuleset(SHOP);
  const comment = 'NetworkPolicy/shop/db spec.ingress[0]';
  expect(ruleset.script()).toContain(`counter accept comment "${comment}"`);
  expect(ruleset.sourceOf(comment)).toEqual({ policy: 'NetworkPolicy/shop/db', rule: 'spec.ingress[0]' });
  ruleset.apply([removePolicy('NetworkPolicy/shop/db')]);
  expect([ruleset.sourceOf(comment), ruleset.sourceOf('constructor')]).toEqual([undefined, undefined]);
});

test('later edits of a message do not reach the ruleset', () => {
  const messages = structuredClone(SHOP);
  const ruleset = createNftRuleset(messages.values());
  messages[1].members[0].addresses[0] = 'changed';
  expect(ruleset.apply(SHOP)).toBe('');
});
