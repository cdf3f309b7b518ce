import { compareText } from '../../internal/data/collections.js';
import { openPorts } from '../evaluate/evaluate.js';
import type { PodOrWorkload, ResolvedEndpoint } from '../model/endpoints.js';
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
import { type Compiled, compiledOf } from './compiled.js';
import { changedKeys } from './fingerprint.js';
import type { Scope } from './graph.js';
import { evaluateOutside } from './outside.js';

interface Difference {
  readonly opened: PortSet;
  readonly closed: PortSet;
}

/**
 * What a change opens and closes, pair by pair, in the order of `connections`. Endpoints are matched by key,
 * so an added workload has all its connections opened, and a removed one has them closed. Outside
 * addresses are compared address by address, however the blocks were written.
 *
 * @example diffPolicies(compilePolicies({}), compilePolicies({})) // []
 */
export function diffPolicies(before: PolicyModel, after: PolicyModel): ConnectionChange[] {
  const earlier = compiledOf(before, 'before');
  const later = compiledOf(after, 'after');
  // A pair can differ only if one of its endpoints, or a policy that selects one, has changed.
  const changed = changedKeys(earlier, later);
  if (changed.size === 0) return [];
  const reachedEarlier = reachIn(earlier, changed);
  const reachedLater = reachIn(later, changed);
  const keys = [...new Set([...earlier.endpoints.listed.keys(), ...later.endpoints.listed.keys()])].sort();

  const changes: ConnectionChange[] = [];
  const add = (from: string, to: string, { opened, closed }: Difference): void => {
    if (opened.length + closed.length === 0) return;
    changes.push({ from, to, opened: toPortRanges(opened), closed: toPortRanges(closed) });
  };
  for (const from of keys) {
    const was = reachedEarlier(from);
    const is = reachedLater(from);
    for (const to of [...new Set([...was.keys(), ...is.keys()])].sort(compareText)) {
      add(from, to, differenceOf(was.get(to), is.get(to)));
    }
    if (!changed.has(from)) continue;
    for (const { name, value } of diffOutside(earlier, later, from, 'egress')) add(from, name, value);
  }
  for (const to of keys.filter((key) => changed.has(key))) {
    for (const { name, value } of diffOutside(earlier, later, to, 'ingress')) add(name, to, value);
  }
  return changes;
}

/**
 * Returns a function from a source's key to its open ports by destination. For an unchanged source, only
 * changed destinations are included.
 */
function reachIn({ graph, endpoints }: Compiled, changed: ReadonlySet<string>) {
  const changedEndpoints: Scope = graph.scopeOf((_, key) => changed.has(key));
  return (from: string): ReadonlyMap<string, PortSet> => {
    const source = endpoints.listed.get(from);
    const reached = source
      ? graph.reachedFrom(source, changed.has(from) ? graph.everyone : changedEndpoints, ALL_PORTS)
      : [];
    return new Map(reached.map(({ key, ports }) => [key, ports]));
  };
}

function diffOutside(earlier: Compiled, later: Compiled, key: string, direction: Direction) {
  const was = earlier.endpoints.listed.get(key);
  const is = later.endpoints.listed.get(key);
  const portsIn = (
    model: Compiled,
    endpoint: PodOrWorkload | undefined,
    outside: ResolvedEndpoint,
  ): PortSet | undefined =>
    endpoint &&
    (direction === 'egress'
      ? openPorts(model, endpoint, outside, ALL_PORTS)
      : openPorts(model, outside, endpoint, ALL_PORTS));
  return evaluateOutside(
    [
      ...(was ? [{ cluster: earlier.cluster, endpoint: was }] : []),
      ...(is ? [{ cluster: later.cluster, endpoint: is }] : []),
    ],
    direction,
    (outside) => differenceOf(portsIn(earlier, was, outside), portsIn(later, is, outside)),
    (a, b) => samePorts(a.opened, b.opened) && samePorts(a.closed, b.closed),
  );
}

function differenceOf(was: PortSet = NO_PORTS, is: PortSet = NO_PORTS): Difference {
  return { opened: subtractPorts(is, was), closed: subtractPorts(was, is) };
}
