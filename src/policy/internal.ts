// What other modules may import. It is not public API.

export { readNodeAddresses } from './cluster/read-node.js';
export { readFinished, readHostNetwork, readNodeName } from './cluster/read-placement.js';
export { readPodAddresses, readPodPorts } from './cluster/read-pod.js';
export { POLICY_FIELDS, readPolicy, readSubject } from './kinds/read-policy.js';
export type { Peer } from './model/peers.js';
export type { PodSelection } from './model/pod-selection.js';
export type { Direction, KubernetesPolicy, KubernetesPolicy as Policy, Rule } from './model/policy.js';
export { toPortRanges } from './model/port-set.js';
export type { PolicyModel, PolicyQuery, PortRanges, Protocol } from './model/types.js';
