import { expect, test } from 'vitest';
import { InvalidInputError } from '../../src/core/index.js';
import { nftScript } from '../../src/ip/index.js';
import { createNftRuleset } from '../../src/nftables/index.js';
import { pathsIn, replaceAt } from '../support/every-call.js';
import { FakeNft } from '../support/fake-nft.js';
import {
  addGroup,
  feedRule,
  HOSTILE_TEXTS,
  hostileMessages,
  member,
  patchGroup,
  removeGroup,
  removePolicy,
  setPolicy,
} from '../support/feed-messages.js';
import { problemsOf } from '../support/inputs.js';

const HELD = [addGroup('db', member('db', ['192.0.2.1'])), setPolicy('held', 'db')];
const withRule = (parts: object, direction = 'ingress') =>
  setPolicy('new', 'db', { [direction]: [feedRule(parts)] });
const withAddress = (address: unknown) => patchGroup('db', [member('a', [address])]);
const withPorts = (...TCP: unknown[]) => withRule({ ports: { TCP, UDP: [], SCTP: [] } });
const RULE = 'policy.ingress[0]';

test.each([
  [patchGroup('other', []), 'unknown-group', 'group'],
  [removeGroup('other'), 'unknown-group', 'group'],
  [setPolicy('new', 'other'), 'unknown-group', 'policy'],
  [withRule({ addressGroups: ['other'] }), 'unknown-group', 'policy'],
  [withRule({ portNameGroup: 'other' }), 'unknown-group', 'policy'],
  [removeGroup('db'), 'group-in-use', 'group'],
  [withAddress('192.0.2.010'), 'invalid-value', 'set[0].addresses[0]'],
  [withAddress('::ffff:192.0.2.1'), 'invalid-value', 'set[0].addresses[0]'],
  [withAddress('192.0.2.0/24'), 'invalid-value', 'set[0].addresses[0]'],
  [withAddress('2001:db8::1%eth0'), 'invalid-value', 'set[0].addresses[0]'],
  [withAddress('host.example.com'), 'invalid-value', 'set[0].addresses[0]'],
  [withAddress(1), 'wrong-type', 'set[0].addresses[0]'],
  [
    patchGroup('db', [member('a', [], [{ name: 'a', protocol: 'ICMP', port: 1 }])]),
    'invalid-value',
    'set[0].ports[0].protocol',
  ],
  [
    patchGroup('db', [member('a', [], [{ name: 'a', protocol: 'TCP', port: '80' }])]),
    'wrong-type',
    'set[0].ports[0].port',
  ],
  [withRule({ cidrs: ['192.0.2.010/32'] }), 'sloppy-cidr', `${RULE}.cidrs[0]`],
  [withRule({ cidrs: ['192.0.2.0/33'] }), 'invalid-value', `${RULE}.cidrs[0]`],
  [withPorts([0, 80]), 'invalid-value', `${RULE}.ports.TCP[0][0]`],
  [withPorts([80, 65536]), 'invalid-value', `${RULE}.ports.TCP[0][1]`],
  [withPorts([81, 80]), 'invalid-value', `${RULE}.ports.TCP[0][1]`],
  [withPorts([80]), 'invalid-value', `${RULE}.ports.TCP[0]`],
  [withRule({ action: 'deny' }), 'invalid-value', `${RULE}.action`],
  [withRule({ anyPeer: undefined }), 'required', `${RULE}.anyPeer`],
  [
    withRule({ anyPeer: true, portNames: [{ name: 'a' }] }, 'egress'),
    'required',
    'policy.egress[0].portNameGroup',
  ],
  [setPolicy('new', 'db', { tier: 'admin' }), 'invalid-value', 'policy.isolates'],
  [setPolicy('new', 'db', { isolates: undefined }), 'required', 'policy.isolates'],
  [{ type: 'flush' }, 'invalid-value', 'type'],
])('message %# is refused with its whole batch', (message, code, path) => {
  const ruleset = createNftRuleset(HELD);
  const before = ruleset.script();
  const valid = patchGroup('db', [member('second', ['192.0.2.2'])]);
  expect(problemsOf(() => ruleset.apply([valid, message]))).toMatchObject([
    { code, path: `messages[1].${path}` },
  ]);
  expect([ruleset.script(), ruleset.apply([])]).toEqual([before, '']);
});

test('a problem names the group, and what to do', () => {
  expect(() =>
    createNftRuleset([...HELD, removePolicy('held'), removeGroup('db'), patchGroup('db', [])]),
  ).toThrow(
    'db: snapshot[4].group: names the unknown group "db"; an update was missed, so make a new ruleset from a snapshot',
  );
});

test('hostile texts get their own sets, chains and comments, and each comment reads back', () => {
  const ruleset = createNftRuleset(hostileMessages());
  const { chains, sets } = new FakeNft().load(ruleset.script());
  const count = (names: Iterable<string>, prefix: string) =>
    [...names].filter((name) => name.startsWith(prefix)).length;
  const { length } = HOSTILE_TEXTS;
  expect([
    count(chains.keys(), 'policy_'),
    count(sets.keys(), 'group_'),
    count(sets.keys(), 'ports_'),
  ]).toEqual([length, 2 * length, 2 * length]);
  const comments = new Set(
    Array.from(ruleset.script().matchAll(/counter accept comment "(.*)"/g), (match) => match[1]),
  );
  expect(new Set([...comments].map(ruleset.sourceOf))).toEqual(
    new Set(HOSTILE_TEXTS.map((text) => ({ policy: text, rule: text }))),
  );
});

test('keys and paths that join to the same text have different comments', () => {
  const policies = [
    ['a b', 'c'],
    ['a', 'b c'],
  ].map(([key, path]) => setPolicy(key, 'db', { ingress: [feedRule({ path, anyPeer: true })] }));
  expect(
    new Set(
      createNftRuleset([...HELD, ...policies])
        .script()
        .match(/comment "a b c.*/g),
    ).size,
  ).toBe(2);
});

test('a hostile value in any field of any message is refused or stays text', () => {
  const ports = [{ name: 'http', protocol: 'TCP', port: 80 }];
  const rule = feedRule({
    addressGroups: ['db'],
    cidrs: ['192.0.2.0/24'],
    portNames: [{ name: 'http', protocol: 'TCP' }],
    portNameGroup: 'db',
  });
  const batch = [
    addGroup('new', member('a', ['192.0.2.2'], ports)),
    patchGroup('db', [member('b', ['2001:db8::1'], ports)], ['db']),
    setPolicy('admin', 'new', { tier: 'admin', isolates: [], ingress: [rule], egress: [rule] }),
    removePolicy('held'),
  ];
  const outcomes = new Set();
  for (const path of pathsIn(batch)) {
    for (const value of [...HOSTILE_TEXTS.slice(0, 3), null, Number.NaN, ['80'], { toString: () => '80' }]) {
      const ruleset = createNftRuleset(HELD);
      const kernel = new FakeNft().load(ruleset.script());
      try {
        kernel.load(ruleset.apply(replaceAt(batch, path, value)));
        outcomes.add('loaded');
      } catch (error) {
        if (!(error instanceof InvalidInputError)) throw error;
        outcomes.add('refused');
      }
      expect(ruleset.script().replace(/"[^"\n]*"/g, '')).not.toContain('injected');
    }
  }
  expect(outcomes.size).toBe(2);
});

test.each(['destroy', 'geneve', 'gre', 'gretap', 'vni', 'vxlan'])(
  '%s is refused as a table, although nftScript takes it',
  (table) => {
    expect(problemsOf(() => createNftRuleset([], { table }))).toMatchObject([{ path: 'options.table' }]);
    expect(nftScript([], { table, sets: { ipv4: 'a' } })).toContain(table);
  },
);

test.each([
  { table: 'policy' },
  { table: 'a; flush ruleset' },
  { table: '' },
  { established: 'drop' },
  { tabel: 'a' },
])('the options %j are refused', (options) => {
  expect(problemsOf(() => createNftRuleset([], options))).toMatchObject([
    { path: `options.${Object.keys(options)}` },
  ]);
});

test.each([{ name: 'b' }, { protocol: 'UDP' }, { port: 81 }])(
  'a member keeps its own ports when they differ from those of the member before it by %o',
  (difference) => {
    const port = { name: 'a', protocol: 'TCP', port: 80 };
    const first = member('first', ['192.0.2.1'], [port]);
    const second = member('second', ['192.0.2.2'], [{ ...port, ...difference }]);
    const policy = withRule({ anyPeer: true, portNames: [{ name: 'a' }] });
    expect(createNftRuleset([addGroup('db', first, second), policy]).script()).toBe(
      createNftRuleset([addGroup('db', first), patchGroup('db', [second]), policy]).script(),
    );
  },
);

test('an invalid port is reported for each member that has it', () => {
  const members = ['a', 'b'].map((key) => member(key, [], [{ name: 'a', protocol: 'TCP', port: 0 }]));
  expect(problemsOf(() => createNftRuleset([addGroup('db', ...members)]))).toHaveLength(2);
});
