import { type Fields, isAbsent } from '../internal/data/values.js';
import type { Resources } from '../internal/kube/resources.js';
import { readOptions } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';
import { requireResources } from '../internal/read/read-resources.js';
import { type AddressSet, readCidr, uniteSets } from '../ip/internal.js';
import type { ClusterSettings } from './cluster/content.js';
import { readCluster } from './cluster/read-cluster.js';
import { COMPILED, Compiled } from './connections/compiled.js';
import { listConnections } from './connections/connections.js';
import { readPluginOption } from './kinds/plugin.js';
import { behaviourOf, type PluginBehaviour } from './model/behaviour.js';
import { toPortRanges } from './model/port-set.js';
import type { PolicyModel, PolicyOptions } from './model/types.js';
import { answerQuery, portsOfQuery } from './query/answer-query.js';
import { explainQuery } from './query/explain.js';
import { readFilter } from './query/read-filter.js';
import { readEndpoints, readQuery } from './query/read-query.js';

/**
 * Compiles NetworkPolicies and the three admin kinds, with the namespaces, nodes, pods and workloads that
 * they apply to, into a model that says what they allow and why. It needs no cluster. Given
 * `plugin`, it also reads the policies of Cilium, Calico or Antrea. What it does not read is in `unmodelled()`.
 *
 * What the API server would refuse throws. Given `onInvalid`, an invalid policy still isolates and denies, and
 * its invalid parts allow nothing.
 *
 * @example compilePolicies({}).check({ from: { namespace: 'shop' }, to: '192.0.2.1', port: 443 }).allowed // true
 */
export function compilePolicies(resources: Resources, options?: PolicyOptions): PolicyModel {
  const { behaviour, settings } = readOptions(options, readPolicyOptions);
  requireResources(resources);
  const problems = new Problems();
  const compiled = new Compiled(readCluster(resources, problems, settings), behaviour);
  problems.settle(options);
  return Object.defineProperty(modelOf(compiled), COMPILED, { value: compiled });
}

function readPolicyOptions(
  options: Fields,
  at: FieldPath,
): { behaviour: PluginBehaviour; settings: ClusterSettings } {
  const plugin = readPluginOption(options, at);
  const defaults = behaviourOf(plugin);
  const hostNetwork = at.oneOf(options.hostNetwork, 'hostNetwork', ['node', 'pod']) ?? defaults.hostNetwork;
  const ipBlocks =
    at.oneOf(options.ipBlocks, 'ipBlocks', ['any-address', 'outside-only']) ?? defaults.ipBlocks;
  const podCidrs = isAbsent(options.podCidrs) ? undefined : readPodCidrs(options.podCidrs, at.in('podCidrs'));
  return { behaviour: { ...defaults, hostNetwork, ipBlocks }, settings: { plugin, podCidrs } };
}

function readPodCidrs(value: unknown, at: FieldPath): AddressSet {
  if (Array.isArray(value) && value.length === 0) {
    at.report('invalid-value', 'is empty, so no pod could have an address; give a CIDR or leave it out');
  }
  return uniteSets(at.items(value, undefined, (item, inItem) => readCidr(item, inItem, 'sloppy')));
}

function modelOf(compiled: Compiled): PolicyModel {
  return {
    check: (query) => answerQuery(compiled, readQuery(compiled, query)).verdict,
    explain: (query) => explainQuery(compiled, readQuery(compiled, query)),
    allowedPorts: (from, to) => toPortRanges(portsOfQuery(compiled, readEndpoints(compiled, from, to))),
    connections(given) {
      // Read now, so that a typo throws here and not at the first step of some later loop.
      const filter = readFilter(compiled, given);
      return { [Symbol.iterator]: () => listConnections(compiled, filter) };
    },
    endpoints: () => [...compiled.endpoints.keys()],
    unmodelled: () => compiled.cluster.content.unmodelled.all.map(({ problem }) => ({ ...problem })),
  };
}
