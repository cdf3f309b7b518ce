// What other modules may import. It is not public API.

export { readNodeAddresses } from './cluster/read-node.js';
export { readFinished, readHostNetwork, readNodeName } from './cluster/read-placement.js';
export { readPodAddresses, readPodPorts } from './cluster/read-pod.js';
export { readService } from './cluster/read-services.js';
export {
  joinPortEntries,
  type PortEntry,
  readNetworkPolicyPort,
} from './kinds/kubernetes/read-ports.js';
export { isOmitted, readChoice } from './kinds/kubernetes/read-shapes.js';
export { hasInvalidSpec } from './kinds/kubernetes/read-subject.js';
export {
  definePlugin,
  type LintedCluster,
  type LookUp,
  type PluginDefinition,
  type PluginInput,
  type PluginPolicies,
  readPluginOption,
  type SpanInput,
} from './kinds/plugin.js';
export { fixedSubjects, readKubernetesSpanInput } from './kinds/read-for-spans.js';
export { POLICY_FIELDS, readPolicy, readSubject } from './kinds/read-policy.js';
export { RuleSet } from './kinds/rule-set.js';
export { readServiceAccount, readServiceAccountName } from './kinds/service-accounts.js';
export { UnmodelledList } from './kinds/unmodelled-list.js';
export { isReadBy, listUnreadPolicy } from './kinds/unread-policies.js';
export { hasUnrenderedVariable, nameVariable } from './kinds/variables.js';
export { normalizeHost } from './model/domain-names.js';
export { makeNamespace, type ResolvedPod } from './model/endpoints.js';
export { ANY_PEER, type Peer } from './model/peers.js';
export {
  ALWAYS,
  allOf,
  anyOf,
  type LabelOwner,
  labelTest,
  makeServiceAccount,
  meetsCondition,
  NEVER,
  not,
  type PodCondition,
  SERVICE_ACCOUNT_NAME,
  type ServiceAccount,
  testsOf,
} from './model/pod-condition.js';
export { PORT_NAME } from './model/pod-ports.js';
export {
  type PodSelection,
  selectionKey,
  selectionsWhere,
  selectorCondition,
  selectsPod,
  soleNamespaceOf,
} from './model/pod-selection.js';
export {
  type Action,
  DIRECTIONS,
  type Direction,
  denyAll,
  EVERY_PORT,
  type Isolator,
  KUBERNETES_TIERS,
  type KubernetesPolicy,
  makeRule,
  type Policy,
  peersField,
  type Rule,
  type RuleContent,
  type RulePorts,
  type RuleScope,
  type Stage,
  type Subject,
  type TierId,
} from './model/policy.js';
export {
  ALL_PORTS,
  intersectPorts,
  type PortSet,
  PROTOCOLS,
  portRange,
  subtractPorts,
  toPortRanges,
  uniteAllPorts,
  unitePorts,
} from './model/port-set.js';
export type { Service } from './model/services.js';
export { targetPortOn } from './model/services.js';
export type {
  NetworkPlugin,
  PolicyModel,
  PolicyQuery,
  PolicyVerdict,
  PortRanges,
  Protocol,
} from './model/types.js';
export type { UnknownSides } from './model/unmodelled.js';
export { diffAccess } from './prove/diff-access.js';
export { findAllowed, findDenied, findUndecided } from './prove/find.js';
export { accessToMarkdown } from './prove/markdown.js';
export type { AccessChange, ConnectionSet, EndpointSet } from './prove/sets/types.js';
