// Checks proofs and rows against `check`, connection by connection, over a small universe.
import fc from 'fast-check';
import { expect } from 'vitest';
import { objectKey } from '../../src/core/index.js';
import { AddressSet } from '../../src/ip/index.js';
import {
  diffAccess,
  exposureOf,
  findAllowed,
  findDenied,
  type PolicyModel,
  type PolicyOptions,
  ruleCoverage,
} from '../../src/policy/index.js';
import { seededRandom } from '../bench/measure.js';
import { addressOf, createMembership } from './naive-sets.js';
import { serviceAccount } from './plugin-objects.js';
import {
  ADDRESSES,
  cidr,
  HOSTS,
  labels,
  namespaceName,
  namespaceSelector,
  networkPort,
  oneOf,
  PORTS,
  partial,
  selector,
  some,
} from './policy-clusters.js';
import { modelOf, namespace, node } from './policy-objects.js';

/** How many random cases each property tries. Raise it with PROOF_RUNS for a longer search. */
export const RUNS = {
  seed: Number(process.env.PROOF_SEED ?? 1),
  numRuns: Number(process.env.PROOF_RUNS ?? 8),
  endOnFailure: !process.env.PROOF_SHRINK,
};

const PROBES = 300;

/** With these, `check` assumes an address or a label that no real pod need have. */
const GUESSES = ['unknown-address', 'address-family', 'runtime-label'];

/** The namespace `x` has an object, and `y` and `z` have none. */
export const surroundings = fc
  .tuple(labels, labels, labels, labels)
  .map(([ofX, ofOne, ofTwo, ofAccount]) => [
    namespace('x', ofX),
    node('one', ['10.0.1.1', 'fd00::101'], ofOne),
    node('two', ['10.0.1.2'], ofTwo),
    serviceAccount('x/one', ofAccount),
  ]);

const podFilter = fc.oneof(
  fc.record({ namespace: namespaceName }),
  fc.record({ namespace: namespaceName, pods: selector }),
  fc.record({ namespaces: namespaceSelector, pods: selector }),
);
const endpointSet = fc.oneof(
  podFilter,
  podFilter,
  cidr,
  fc.record({ outside: fc.constant(true), cidrs: some(cidr, 1, 2) }, { requiredKeys: ['outside'] }),
  oneOf(
    { serviceAccounts: ['one', 't*'] },
    { hosts: ['*.example.com'] },
    { podLabelPatterns: { app: 'a*' } },
  ),
);
const ends = fc.oneof(endpointSet, endpointSet, some(endpointSet, 1, 2));
const fields = { from: ends, to: ends, ports: some(networkPort, 1, 2) };
export const connectionSets = some(partial({ ...fields, except: some(partial(fields), 1, 2) }), 4, 4);
export const podFilters = fc.option(podFilter, { nil: undefined, freq: 2 });

/** Two lists of objects that share most of them, as the two sides of a commit do. */
export function edits(objects: fc.Arbitrary<any[]>): fc.Arbitrary<[any[], any[]]> {
  const idOf = ({ kind, metadata, apiVersion }: any) =>
    `${apiVersion?.split('/')[0].replace('crd.', '')} ${kind} ${metadata.namespace} ${metadata.name}`;
  return fc.tuple(objects, objects, fc.nat()).map(([before, others, seed]) => {
    const random = seededRandom(seed);
    const added = others.filter(() => random(4) === 0);
    const kept = before.filter(
      (one) =>
        !added.some((other) => idOf(other) === idOf(one)) && (!/Policy/.test(one.kind) || random(4) > 0),
    );
    return [before, [...kept, ...added]];
  });
}

/** Random connections, and those near the witnesses, where a wrong answer is likeliest. */
function probesOf(witnesses: readonly any[], { podCidrs, plugin }: PolicyOptions): any[] {
  const random = seededRandom(witnesses.length);
  const pick = <T>(items: readonly T[]): T => items[random(items.length)] as T;
  const anyLabels = () =>
    Object.fromEntries(
      ['app', 'tier']
        .map((key) => [key, pick([undefined, 'a', 'a', 'b', 'ab'])])
        .filter(([, value]) => value),
    );
  const forPods = podCidrs && AddressSet.from(podCidrs);
  const addresses = [...ADDRESSES, '10.1.0.1', '2001:db8::1'];
  const anyEnd = (port: number, protocol: string): any => {
    const ip = pick(addresses);
    if (plugin?.name === 'cilium' && random(10) === 0)
      return { entity: pick(['host', 'remote-node', 'kube-apiserver']) };
    if (forPods ? !forPods.has(ip) : random(4) === 0) return random(2) ? ip : { host: pick(HOSTS), ip };
    const name = pick(['x', 'x', 'y', 'y', 'z']);
    const ports = ['http', 'dns']
      .filter(() => random(3) === 0)
      .map((name) => ({ name, containerPort: port, protocol }));
    const serviceAccount = pick(['default', 'one', 'two']);
    return {
      namespace: name,
      labels: anyLabels(),
      ip,
      ports,
      serviceAccount,
      ...(name !== 'x' && { namespaceLabels: anyLabels() }),
    };
  };
  const probes = [...witnesses];
  while (probes.length < witnesses.length + PROBES) {
    const [port, protocol] = [pick([...PORTS, 80, 81]), pick(['TCP', 'TCP', 'UDP', 'SCTP'])];
    const fresh = { from: anyEnd(port, protocol), to: anyEnd(port, protocol), port, protocol };
    const field = pick(['from', 'to', 'port'] as const);
    const { from, to, ...rest } =
      witnesses.length > 0 && random(2) ? { ...pick(witnesses), [field]: fresh[field] } : fresh;
    const families = [from, to].filter(({ entity }) => !entity).map((end) => addressOf(end).includes(':'));
    if (!(from.namespace || to.namespace) || from.host || new Set(families).size > 1) continue;
    const isShared = from.namespace === to.namespace;
    probes.push({ from, to: isShared ? { ...to, namespaceLabels: from.namespaceLabels } : to, ...rest });
  }
  return probes;
}

/** The result, or `undefined` if the call throws one of these codes. */
function unless<T>(codes: readonly string[], call: () => T): { result: T } | undefined {
  try {
    return { result: call() };
  } catch (error: any) {
    if (error.problems?.every(({ code }: any) => codes.includes(code))) return undefined;
    throw error;
  }
}

function claim(holds: boolean, message: string, ...details: unknown[]): void {
  if (!holds) expect.fail(`${message}\n${details.map((one) => JSON.stringify(one)).join('\n')}`);
}

/** `unmodelled` may be thrown only by a model that has such entries. */
const excuses = (...models: PolicyModel[]) =>
  models.some((model) => model.unmodelled().length > 0) ? ['unmodelled'] : [];

export function trySearches(objects: any[], options: PolicyOptions, sets: readonly any[]): void {
  const model = modelOf(objects, options);
  const isIn = createMembership(objects);
  const probes = probesOf([], options).map((query) => ({ query, allowed: model.check(query).allowed }));
  for (const set of sets) {
    for (const [find, allowed] of [
      [findAllowed, true],
      [findDenied, false],
    ] as const) {
      const answer = unless(excuses(model), () => unless(['empty-set'], () => find(model, set)));
      const witness = answer?.result?.result;
      if (witness)
        claim(isIn(set, witness) && model.check(witness).allowed === allowed, 'wrong witness', set, witness);
      else if (answer) {
        const counts = ({ query, allowed: is }: any) =>
          !answer.result || (is === allowed && !(allowed && query.from.entity === 'host'));
        const missed = probes.find((probe) => counts(probe) && isIn(set, probe.query));
        claim(!missed, 'false proof', set, missed);
      }
    }
  }
}

/** A verdict between given pods or workloads, unless an exemption or a guess decides it, must be found again. */
export function tryKeys(objects: any[], options: PolicyOptions): void {
  const model = modelOf(objects, options);
  const keys = objects
    .filter(({ kind }) => kind === 'Pod' || kind === 'Deployment')
    .map((one) => objectKey(one));
  const [first = '', ...others] = [...keys, '192.0.2.1', '10.0.1.1'];
  for (const [from, to] of others.flatMap(
    (other) =>
      [
        [first, other],
        [other, first],
      ] as const,
  )) {
    for (const [port, protocol] of [
      [80, 'TCP'],
      [81, 'UDP'],
    ] as const) {
      const { allowed, egress, ingress } = model.check({ from, to, port, protocol });
      if (egress.exemption || ingress.exemption) continue;
      const set = { from, to, ports: [{ port, protocol }] };
      const answer = unless(['empty-set', ...excuses(model)], () =>
        (allowed ? findAllowed : findDenied)(model, set),
      );
      const isGuess = [egress, ingress].some(({ caveats }) => caveats.some((one) => GUESSES.includes(one)));
      const witness = answer?.result;
      if (witness) claim(model.check(witness).allowed === allowed, 'wrong witness', set, witness);
      else claim(!answer || isGuess, 'false proof', set, model.explain({ from, to, port, protocol }));
    }
  }
}

export function tryExposure(objects: any[], options: PolicyOptions, pods: any): void {
  const model = modelOf(objects, options);
  const isIn = createMembership(objects);
  const rows = unless(['empty-set', ...excuses(model)], () => exposureOf(model, pods))?.result;
  if (rows === undefined) return;
  for (const row of rows) {
    const verdict = model.check(row.witness);
    claim(isIn(row, row.witness) && verdict.allowed, 'wrong witness', row);
    const { tier, policy, rule } = verdict[row.side];
    expect({ tier, policy, rule }).toEqual({ tier: row.tier, policy: row.policy, rule: row.rule });
  }
  // Read back as a set, a row is valid and has its witness.
  for (const row of rows.slice(0, 3))
    claim(findAllowed(model, row) !== undefined || 'entity' in Object(row.witness.from), 'empty row', row);
  for (const query of probesOf(
    rows.map(({ witness }) => witness),
    options,
  )) {
    const verdict = model.check(query);
    for (const [side, end] of [
      ['ingress', 'to'],
      ['egress', 'from'],
    ] as const) {
      const inScope = isIn({ [end]: pods ?? { pods: {} } }, query);
      const row = rows.find((one) => one.side === side && isIn(one, query));
      claim(!row || (inScope && verdict[side].allowed), 'a row has too much', row, query);
      claim(
        !!row || !inScope || !verdict.allowed || !!verdict[side].exemption,
        `no ${side} row`,
        query,
        rows,
      );
    }
  }
}

/** `earlierOptions` override `options` for the earlier model. */
export function tryDiff(
  [earlier, later]: [any[], any[]],
  options: PolicyOptions,
  earlierOptions: PolicyOptions,
): void {
  const [before, after] = [modelOf(earlier, { ...options, ...earlierOptions }), modelOf(later, options)];
  const isIn = createMembership(later);
  const rows = unless(excuses(before, after), () => diffAccess(before, after))?.result;
  if (rows === undefined) return;
  const changeOf = (was: { allowed: boolean }, is: { allowed: boolean }) =>
    was.allowed === is.allowed ? undefined : is.allowed ? 'opened' : 'closed';
  for (const row of rows) {
    const change = changeOf(before.check(row.witness), after.check(row.witness));
    claim(isIn(row, row.witness) && change === row.change, 'wrong witness', row);
  }
  for (const query of probesOf(
    rows.map(({ witness }) => witness),
    options,
  )) {
    const [was, is] = [before.check(query), after.check(query)];
    const holding = rows.filter((row) => isIn(row, query));
    for (const row of holding)
      claim(changeOf(was[row.side], is[row.side]) === row.change, 'a row has too much', row, query);
    const change = changeOf(was, is);
    claim(
      !change || holding.some((row) => row.change === change),
      `no row for what is ${change}`,
      query,
      rows,
    );
  }
}

/** Compares with deleting each rule from its object. `deleteRule` gives the objects without it. */
export function tryCoverage(
  objects: any[],
  options: PolicyOptions,
  deleteRule: (policy: string, rule: string) => any[],
): void {
  const model = modelOf(objects, options);
  const queries = probesOf([], options).slice(0, 60);
  const verdicts = queries.map((query) => model.check(query).allowed);
  for (const row of unless(excuses(model), () => ruleCoverage(model, queries))?.result ?? []) {
    const without = modelOf(deleteRule(row.policy, row.rule), options);
    const turned = queries.filter((query, index) => without.check(query).allowed !== verdicts[index]);
    claim(row.hits === turned.length, 'wrong hits', row, turned);
    const { witness } = row;
    claim(
      witness ? model.check(witness).allowed !== without.check(witness).allowed : row.hits === 0,
      'wrong witness',
      row,
      turned,
    );
  }
}
