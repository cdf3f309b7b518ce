import type { Fields } from '../internal/data/values.js';
import type { Resources } from '../internal/kube/resources.js';
import { readOptions } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';
import { requireResources } from '../internal/read/read-resources.js';
import { readCluster } from './cluster/read-cluster.js';
import { COMPILED, Compiled } from './connections/compiled.js';
import { listConnections } from './connections/connections.js';
import { chooseSides, decide } from './evaluate/check.js';
import { openPorts } from './evaluate/evaluate.js';
import { DEFAULT_BEHAVIOUR, type PluginBehaviour } from './model/behaviour.js';
import { ALL_PORTS, toPortRanges } from './model/port-set.js';
import type { PolicyModel, PolicyOptions } from './model/types.js';
import { explainQuery } from './query/explain.js';
import { readEndpoints, readFilter, readQuery } from './query/read-query.js';

/**
 * Compiles NetworkPolicies and the three admin kinds, with the namespaces, nodes, pods and workloads that
 * they apply to, into a model that says what they allow and why. It needs no cluster.
 *
 * What the API server would refuse throws. Given `onInvalid`, a bad policy still isolates and denies, and
 * its bad parts allow nothing.
 *
 * @example compilePolicies({}).check({ from: { namespace: 'shop' }, to: '192.0.2.1', port: 443 }).allowed // true
 */
export function compilePolicies(resources: Resources, options?: PolicyOptions): PolicyModel {
  const behaviour = readOptions(options, readBehaviour);
  requireResources(resources);
  const problems = new Problems();
  const compiled = new Compiled(readCluster(resources, problems), behaviour);
  problems.settle(options);
  return Object.defineProperty(modelOf(compiled), COMPILED, { value: compiled });
}

function readBehaviour(options: Fields, at: FieldPath): PluginBehaviour {
  const hostNetwork = at.oneOf(options.hostNetwork, 'hostNetwork', ['node', 'pod']);
  const ipBlocks = at.oneOf(options.ipBlocks, 'ipBlocks', ['any-address', 'outside-only']);
  return {
    ...DEFAULT_BEHAVIOUR,
    hostNetwork: hostNetwork ?? DEFAULT_BEHAVIOUR.hostNetwork,
    ipBlocks: ipBlocks ?? DEFAULT_BEHAVIOUR.ipBlocks,
  };
}

function modelOf(compiled: Compiled): PolicyModel {
  return {
    check(query) {
      const { from, to, port } = readQuery(compiled, query);
      const sides = chooseSides(compiled, from, to, port);
      const egress = decide(sides.egress, port);
      const ingress = decide(sides.ingress, port);
      return { allowed: egress.allowed && ingress.allowed, egress, ingress };
    },
    explain: (query) => explainQuery(compiled, readQuery(compiled, query)),
    allowedPorts(source, destination) {
      const { from, to } = readEndpoints(compiled, source, destination);
      return toPortRanges(openPorts(compiled, from, to, ALL_PORTS));
    },
    connections(given) {
      // Read now, so that a typo throws here and not at the first step of some later loop.
      const filter = readFilter(compiled, given);
      return { [Symbol.iterator]: () => listConnections(compiled, filter) };
    },
    endpoints: () => [...compiled.endpoints.listed.keys()],
  };
}
