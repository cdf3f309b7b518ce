import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createNftRuleset } from '../../../src/nftables/index.js';
import { createNodeFeed } from '../../../src/span/index.js';
import {
  addGroup,
  feedRule,
  HOSTILE_TEXTS,
  hostileMessages,
  member,
  patchGroup,
  removePolicy,
  setPolicy,
} from '../../support/feed-messages.js';
import { LENIENT } from '../../support/node-clusters.js';
import { adminPolicy, app, networkPolicy, pod } from '../../support/policy-objects.js';
import { type Lab, startLab } from './lab.js';

let lab: Lab;
beforeAll(async () => {
  lab = await startLab();
});
beforeEach(() => lab.load('flush ruleset'));
afterAll(() => lab?.stop());

const probe = (port: number, allowed: boolean, protocol = 'TCP') => ({
  from: '192.0.2.3',
  to: '192.0.2.1',
  protocol,
  port,
  allowed,
});
const listed = async (type: string) =>
  JSON.parse(await lab.run('nft --json list ruleset')).nftables.flatMap((item) => item[type] ?? []);
const OPEN = { ingress: [feedRule({ anyPeer: true })] };
const DB = [addGroup('db', member('db', ['192.0.2.1'])), setPolicy('NetworkPolicy/shop/b', 'db', OPEN)];

test('the script replaces whatever its table held, and no other table or mark is touched', async () => {
  await lab.load(`table inet other { chain c { type filter hook forward priority 1; meta mark != 0 drop; ct mark != 0 drop; }; }
    table inet kube_policy { set self_ipv4 { type ipv6_addr; }; chain old { type filter hook forward priority 0; policy drop; }; }`);
  const other = (await lab.list()).filter((item) => item.includes('"other"'));
  const script = createNftRuleset(DB).script();
  await lab.load(script);
  await lab.load(script, 'spare');
  expect(await lab.list()).toEqual([...other, ...(await lab.list('spare'))].sort());
  expect(await lab.mismatches([probe(80, true), probe(81, false)])).toEqual([]);
});

test('an unchanged policy keeps its rules and counters, which sourceOf reads', async () => {
  const ruleset = createNftRuleset(DB);
  await lab.load(ruleset.script());
  await lab.send([probe(80, true), probe(80, true)]);
  const counted = async () =>
    (await listed('rule')).filter(
      ({ comment }) => ruleset.sourceOf(comment ?? '')?.policy === 'NetworkPolicy/shop/b',
    );
  const before = await counted();
  expect(before).toMatchObject([
    { expr: expect.arrayContaining([{ counter: expect.objectContaining({ packets: 2 }) }]) },
  ]);
  await lab.load(
    ruleset.apply([
      setPolicy('NetworkPolicy/shop/a', 'db'),
      patchGroup('db', [member('more', ['192.0.2.2'])]),
    ]),
  );
  await lab.load(ruleset.apply([removePolicy('NetworkPolicy/shop/a'), DB[1]]));
  expect(await counted()).toEqual(before);
});

test('a transaction that fails changes nothing, and the script recovers', async () => {
  const ruleset = createNftRuleset(DB);
  await lab.load(ruleset.script());
  await lab.load('flush set inet kube_policy self_ipv4');
  const before = await lab.list();
  await expect(lab.load(ruleset.apply([patchGroup('db', [member('db', ['192.0.2.2'])])]))).rejects.toThrow();
  expect(await lab.list()).toEqual(before);
  await lab.load(ruleset.script());
  expect(await lab.mismatches([probe(81, true), { ...probe(81, false), to: '192.0.2.2' }])).toEqual([]);
});

test('hostile keys, group names, paths and port names load as text, and are enforced', async () => {
  const ruleset = createNftRuleset(hostileMessages(HOSTILE_TEXTS.slice(0, 5)));
  await lab.load(ruleset.script());
  await lab.load(ruleset.apply(hostileMessages(HOSTILE_TEXTS.slice(5))));
  expect(await listed('table')).toMatchObject([{ name: 'kube_policy' }]);
  const comments = new Set<string>((await listed('rule')).flatMap(({ comment }) => comment ?? []));
  expect([...comments].map((comment) => ruleset.sourceOf(comment)?.policy).sort()).toEqual(
    [...HOSTILE_TEXTS].sort(),
  );
  expect(await lab.mismatches([probe(80, true), probe(81, false)])).toEqual([]);
});

test('hostile names of objects and rules pass through the feed as text', async () => {
  const adminNetworkPolicies = HOSTILE_TEXTS.filter(Boolean).map((name) =>
    adminPolicy(name, 1, {
      ingress: [
        {
          name,
          action: 'Deny',
          from: [{ namespaces: {} }],
          ports: [{ namedPort: name }, { portNumber: { port: 81 } }],
        },
      ],
    }),
  );
  const pods = [
    pod('shop/db', { ips: ['192.0.2.1'], spec: { nodeName: 'one' } }),
    pod('shop/web', { ips: ['192.0.2.3'] }),
  ];
  await lab.load(
    createNftRuleset(createNodeFeed({ pods, adminNetworkPolicies }, LENIENT).snapshot('one')).script(),
  );
  expect(await listed('table')).toHaveLength(1);
  expect(await lab.mismatches([probe(80, true), probe(81, false)])).toEqual([]);
});

test.each(['a'.repeat(255), '_KUBE-src/a.b', 'last'])('nft takes table name %#', async (table) => {
  await lab.load(createNftRuleset(DB, { table }).script());
  expect(await listed('table')).toMatchObject([{ name: table }]);
});

/** In a user namespace nft cannot enlarge its socket's buffer, so a long text is loaded in parts. */
async function loadInParts(text: string) {
  for (const part of text.match(/(?:.*\n){1,200}/g)) await lab.load(part);
}

/** Puts one named counter before every rule, and sends one first packet that is dropped. */
async function rulesMet(podCount: number): Promise<number> {
  const names = Array.from({ length: podCount }, (_, index) => `app-${index}`);
  const pods = names.map((name, index) =>
    pod(`shop/${name}`, {
      ips: [index === 0 ? '192.0.2.1' : `198.51.100.${index + 1}`],
      spec: { nodeName: 'one' },
    }),
  );
  const networkPolicies = names.map((name) =>
    networkPolicy(`shop/${name}`, {
      podSelector: app(name),
      ingress: [{ from: [{ podSelector: app(name) }] }],
      egress: [{}],
    }),
  );
  const adminNetworkPolicies = names.map((name) =>
    adminPolicy(name, 1, {
      subject: { pods: { namespaceSelector: {}, podSelector: app(name) } },
      ingress: [{ action: 'Pass', from: [{ namespaces: {} }] }],
    }),
  );
  await loadInParts(
    createNftRuleset(
      createNodeFeed({ pods, networkPolicies, adminNetworkPolicies }).snapshot('one'),
    ).script(),
  );
  const inserts = (await listed('rule')).map(
    ({ chain, handle }) =>
      `insert rule inet kube_policy ${chain} position ${handle} udp dport 80 counter name met\n`,
  );
  await loadInParts(`add counter inet kube_policy met\n${inserts.join('')}`);
  expect(await lab.send([probe(80, false, 'UDP')])).toEqual(['lost']);
  return (await listed('counter'))[0].packets;
}

test('a packet meets the same rules with 4 pods and with 110', async () => {
  const few = await rulesMet(4);
  expect(few).toBeGreaterThan(20);
  expect(few).toBeLessThan(40);
  expect(await rulesMet(110)).toBe(few);
});
