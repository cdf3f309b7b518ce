import { NO_FIELDS } from '../../internal/data/values.js';
import { type Format, LABEL_VALUE } from '../../internal/kube/formats.js';
import { readArgument, refuseUnknownFields } from '../../internal/read/arguments.js';
import {
  definePlugin,
  type NetworkPlugin,
  type PluginInput,
  type PluginPolicies,
  type Rule,
} from '../../policy/internal.js';
import { adoptPolicy } from './kubernetes-policies.js';
import { lintFqdns } from './lint-fqdns.js';
import { readForSpans } from './read-for-spans.js';
import { readCiliumPolicy } from './read-policy.js';
import { CIDR_GROUP_KIND, CiliumReferences } from './references.js';

/** The settings of the cluster's Cilium that policies can depend on. */
export interface CiliumSettings {
  /**
   * Cilium's `cluster-name`, which selectors read as `io.cilium.k8s.policy.cluster`. It is `default` unless
   * given.
   */
  readonly clusterName?: string | undefined;
}

/**
 * The option `plugin` for a cluster that runs Cilium. CiliumNetworkPolicies, CiliumClusterwideNetworkPolicies
 * and CiliumCIDRGroups are then read, and Kubernetes' own policies mean what they do under Cilium.
 *
 * @example cilium({ clusterName: 'east' }).name // 'cilium'
 */
export function cilium(settings?: CiliumSettings): NetworkPlugin {
  const clusterName = readArgument(settings, 'settings', (at) => {
    const fields = at.fields(settings) ?? NO_FIELDS;
    refuseUnknownFields(fields, ['clusterName'], at);
    return at.string(fields.clusterName, 'clusterName', CLUSTER_NAME) ?? 'default';
  });
  return definePlugin({
    name: 'cilium',
    behaviour: {
      hostNetwork: 'node',
      ipBlocks: 'world-only',
      ownNode: 'before-isolation',
      ownNodeEgress: false,
      domainNames: 'named-host',
    },
    readPolicies: (input) => readPolicies(input, clusterName),
    readForSpans: (object, unmodelled) => readForSpans(object, clusterName, unmodelled),
    subjectsUse: { services: false, serviceAccountLabels: false },
  });
}

const CLUSTER_NAME: Format = {
  expected: 'a cluster name, such as "east"',
  accepts: (text) => text !== '' && LABEL_VALUE.accepts(text),
};

function readPolicies(input: PluginInput, clusterName: string): PluginPolicies {
  const { objects, kubernetesPolicies, unmodelled } = input;
  const references = new CiliumReferences(input);
  const dnsRules = new Set<Rule>();
  const own = objects
    .filter(({ kind }) => kind !== CIDR_GROUP_KIND)
    .flatMap((object) => readCiliumPolicy(object, { clusterName, references, dnsRules }, unmodelled) ?? []);
  const adopted = kubernetesPolicies.flatMap(
    ({ object, policy }) => adoptPolicy(object, policy, clusterName, unmodelled) ?? [],
  );
  return { policies: own.concat(adopted), lint: (cluster) => lintFqdns(own, dnsRules, cluster) };
}
