export type {
  Gateway,
  Listener,
  ListenerSet,
  ParentReference,
  Route,
} from '../internal/kube/gateway-types.js';
export type { KeyParts } from '../internal/kube/kinds.js';
export type { Condition, ConditionUpdate } from '../internal/kube/next-condition.js';
export type {
  Container,
  ContainerPort,
  KubeObject,
  LabelSelector,
  LabelSelectorRequirement,
  Maybe,
  MaybeList,
  ObjectMeta,
  OtherFields,
  Pod,
  StringMap,
} from '../internal/kube/object-types.js';
export type {
  AdminPolicy,
  IpBlock,
  NetworkPolicy,
  NetworkPolicyPeer,
  NetworkPolicyPort,
  NetworkPolicyRule,
} from '../internal/kube/policy-types.js';
export type { Resources } from '../internal/kube/resources.js';
export {
  formatProblem,
  type InputProblem,
  InvalidInputError,
  type ReadOptions,
} from '../internal/read/errors.js';
export { type CollectOptions, collectResources } from './collect.js';
export {
  findCondition,
  removeCondition,
  type StoredCondition,
  setCondition,
  withDates,
} from './conditions.js';
export { objectKey, parseKey } from './keys.js';
