import type { Action } from './policy.js';

/**
 * A choice for each point that Kubernetes leaves to the plugin. Caveats come from trying the other choices.
 */
export interface PluginBehaviour {
  readonly hostNetwork: 'node' | 'pod';
  /** Which ends an `ipBlock` can match: all, all but pods, or all but pods, nodes and entities. */
  readonly ipBlocks: 'any-address' | 'outside-only' | 'world-only';
  /**
   * When a pod's own node is let in: before every tier, before the rules of a tier that isolates the pod, or
   * only where that isolation would deny it.
   */
  readonly ownNode: 'first' | 'before-isolating-tier' | 'before-isolation';
  /** Whether a pod may always reach its own node, as the node may always reach the pod. */
  readonly ownNodeEgress: boolean;
  /** Which node a pod is assumed to be on, if that is not known and the other end is a node. */
  readonly unknownNode: 'another' | 'same';
  /** Which of a pod's ports a name stands for. */
  readonly portNames: 'first' | 'every' | 'no-sidecars';
  /** What `domainNames` match: a host that the query names, or nothing. */
  readonly domainNames: 'named-host' | 'nothing';
  /** Whether an outside address with no host name is assumed to have one of a peer's `domainNames`. */
  readonly addressHasName: boolean;
  /** An unknown address is assumed to be in the blocks of the rules with these actions, and in no others. */
  readonly unknownAddressIn: readonly Action[];
  /** The fields above that the cluster's plugin decides. No caveat tries another choice for them. */
  readonly settled: readonly string[];
}

const DEFAULT_BEHAVIOUR: PluginBehaviour = {
  hostNetwork: 'node',
  ipBlocks: 'any-address',
  ownNode: 'before-isolating-tier',
  ownNodeEgress: false,
  unknownNode: 'another',
  portNames: 'first',
  domainNames: 'named-host',
  addressHasName: false,
  unknownAddressIn: [],
  settled: [],
};

/** The choices of a plugin, and the defaults for those that it leaves open. */
export function behaviourOf(
  plugin: { readonly behaviour: Partial<PluginBehaviour> } | undefined,
): PluginBehaviour {
  if (plugin === undefined) return DEFAULT_BEHAVIOUR;
  return { ...DEFAULT_BEHAVIOUR, ...plugin.behaviour, settled: Object.keys(plugin.behaviour) };
}
