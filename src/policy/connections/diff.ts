import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { OutsideEndpoint } from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import {
  ALL_PORTS,
  NO_PORTS,
  type PortSet,
  samePorts,
  subtractPorts,
  toPortRanges,
} from '../model/port-set.js';
import type { ConnectionChange, PolicyModel } from '../model/types.js';
import { compiledOf } from './compiled.js';
import { comparedGraphs } from './diff-endpoints.js';
import { Fingerprints } from './fingerprint.js';
import type { Graph } from './graph.js';
import type { EndpointGroup } from './groups.js';
import { newNumbering } from './numbering.js';
import { type EndpointInModel, evaluateOutside, type NamedResult, portsWithOutside } from './outside.js';

/** The ports of one row of a diff. */
type Change = Pick<ConnectionChange, 'opened' | 'closed'>;

/** The change between two sets of ports, if there is one. Equal changes are the same object. */
type Compare = (was: PortSet | undefined, is: PortSet | undefined) => Change | undefined;

/** One of the two models. */
interface Version {
  readonly graph: Graph;
  readonly fingerprints: Fingerprints;
}

/**
 * What a change opens and closes, pair by pair, in the order of `connections`. Endpoints are matched by key,
 * so an added workload has all its connections opened, and a removed one has them closed. Outside
 * addresses are compared address by address, however the blocks were written. Rows with the same ports share
 * their `opened` and `closed` objects.
 *
 * @example diffPolicies(compilePolicies({}), compilePolicies({})) // []
 */
export function diffPolicies(before: PolicyModel, after: PolicyModel): ConnectionChange[] {
  const numbering = newNumbering();
  const versionOf = (graph: Graph): Version => ({ graph, fingerprints: new Fingerprints(graph, numbering) });
  const graphs = comparedGraphs(compiledOf(before, 'before'), compiledOf(after, 'after'));
  const [earlier, later] = [versionOf(graphs[0]), versionOf(graphs[1])];
  const keys = [...new Set(graphs.flatMap(({ endpoints }) => [...endpoints.keys()]))].sort();
  const compare = newComparison();
  const insideChanges = diffInside(earlier, later, keys, compare);
  const outsideChanges = diffOutside(earlier, later, compare);

  const changes: ConnectionChange[] = [];
  const add = (from: string, to: string, { opened, closed }: Change) =>
    changes.push({ from, to, opened, closed });
  for (const from of keys) {
    for (const { name, value } of insideChanges(from)) {
      if (name !== from || !from.startsWith('Pod/')) add(from, name, value);
    }
    for (const { name, value } of outsideChanges(from, 'egress')) add(from, name, value);
  }
  for (const to of keys) for (const { name, value } of outsideChanges(to, 'ingress')) add(name, to, value);
  return changes;
}

/** Sharing the ports makes a row a tenth of the size. A first default deny can give millions of rows. */
function newComparison(): Compare {
  const changesByText = new Map<string, Change>();
  return (was = NO_PORTS, is = NO_PORTS) => {
    if (samePorts(was, is)) return undefined;
    const opened = subtractPorts(is, was);
    const closed = subtractPorts(was, is);
    const make = (): Change => ({ opened: toPortRanges(opened), closed: toPortRanges(closed) });
    return getOrCreate(changesByText, `${opened} ${closed}`, make);
  };
}

/** Endpoints that are in one group in the earlier model, and in one in the later. They change alike. */
interface Cohort {
  readonly was: EndpointGroup | undefined;
  readonly is: EndpointGroup | undefined;
  /** Whether they or their policies changed. A pair of unchanged cohorts needs no evaluation. */
  readonly changed: boolean;
  readonly keys: string[];
  /** Their changes as a source, kept if there are several of them. */
  changes?: NamedResult<Change>[];
}

/** Returns a function that gives a source's changes to pods and workloads, in the order of their keys. */
function diffInside(earlier: Version, later: Version, keys: readonly string[], compare: Compare) {
  const cohortsByKey = findCohorts(earlier, later, keys);
  const cohorts = [...new Set(cohortsByKey.values())];
  const reachEarlier = cohortReach(earlier.graph, cohorts, 'was');
  const reachLater = cohortReach(later.graph, cohorts, 'is');
  return (key: string): NamedResult<Change>[] => {
    const source = cohortsByKey.get(key) as Cohort;
    if (source.changes) return source.changes;
    const was = reachEarlier(source);
    const is = reachLater(source);
    const changes = [...new Set([...was.keys(), ...is.keys()])].flatMap((cohort) => {
      const value = compare(was.get(cohort), is.get(cohort));
      return value ? cohort.keys.map((name) => ({ name, value })) : [];
    });
    if (source.keys.length > 1) source.changes = changes;
    return sortBy(changes, ({ name }) => name);
  };
}

function findCohorts(earlier: Version, later: Version, keys: readonly string[]): Map<string, Cohort> {
  const cohortsByGroup = new Map<EndpointGroup | undefined, Map<EndpointGroup | undefined, Cohort[]>>();
  const cohortsByKey = new Map<string, Cohort>();
  const look = ({ graph, fingerprints }: Version, key: string) => {
    const endpoint = graph.endpoints.get(key);
    return endpoint && { group: graph.groups.of(endpoint), fingerprint: fingerprints.forPods(endpoint) };
  };
  for (const key of keys) {
    const [was, is] = [look(earlier, key), look(later, key)];
    const changed = was?.fingerprint !== is?.fingerprint;
    const byLater = getOrCreate(
      cohortsByGroup,
      was?.group,
      () => new Map<EndpointGroup | undefined, Cohort[]>(),
    );
    const pair = getOrCreate(byLater, is?.group, (): Cohort[] => []);
    const cohort = pair[Number(changed)] ?? { was: was?.group, is: is?.group, changed, keys: [] };
    pair[Number(changed)] = cohort;
    cohort.keys.push(key);
    cohortsByKey.set(key, cohort);
  }
  return cohortsByKey;
}

/** Returns a function that gives a source's open ports in one model. If it is unchanged, only to changed cohorts. */
function cohortReach(graph: Graph, cohorts: readonly Cohort[], model: 'was' | 'is') {
  const all = new Map<EndpointGroup, Cohort[]>();
  const changed = new Map<EndpointGroup, Cohort[]>();
  for (const cohort of cohorts) {
    const group = cohort[model];
    if (group) append(all, group, cohort);
    if (group && cohort.changed) append(changed, group, cohort);
  }
  const changedGroups = [...changed.keys()];
  return (source: Cohort): Map<Cohort, PortSet> => {
    const reached = new Map<Cohort, PortSet>();
    const group = source[model];
    if (group === undefined) return reached;
    for (const [target, ports] of graph.reachedFrom(
      group,
      source.changed ? graph.groups.all : changedGroups,
      ALL_PORTS,
    )) {
      for (const cohort of (source.changed ? all : changed).get(target) ?? NO_ITEMS)
        reached.set(cohort, ports);
    }
    return reached;
  };
}

/** Returns a function that gives an endpoint's changes with everything that is not a pod. */
function diffOutside(earlier: Version, later: Version, compare: Compare) {
  const known = new Map<string, NamedResult<Change>[]>();
  return (key: string, direction: Direction): readonly NamedResult<Change>[] => {
    const [was, is] = [earlier, later].map(({ graph: { context, endpoints }, fingerprints }) => {
      const endpoint = endpoints.get(key);
      return endpoint && { context, endpoint, fingerprint: fingerprints.forOutside(endpoint, direction) };
    });
    if (was?.fingerprint === is?.fingerprint) return NO_ITEMS;
    return getOrCreate(known, `${was?.fingerprint}\n${is?.fingerprint}`, () => {
      const portsIn = (subject: EndpointInModel | undefined, outside: OutsideEndpoint) =>
        subject && portsWithOutside(subject, direction, outside, ALL_PORTS);
      const subjects = [was, is].filter((subject) => subject !== undefined);
      const changeWith = (outside: OutsideEndpoint) => compare(portsIn(was, outside), portsIn(is, outside));
      const results = evaluateOutside(subjects, direction, changeWith, Object.is);
      return results.flatMap(({ name, value }) => (value ? [{ name, value }] : []));
    });
  };
}
