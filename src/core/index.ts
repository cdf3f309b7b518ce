export type { KeyParts } from '../internal/kinds.js';
export type { Condition, ConditionUpdate } from '../internal/next-condition.js';
export { type CollectOptions, collectResources } from './collect.js';
export {
  findCondition,
  removeCondition,
  type StoredCondition,
  setCondition,
} from './conditions.js';
export { formatProblem, type InputProblem, InvalidInputError, type ReadOptions } from './errors.js';
export type { Gateway, Listener, ListenerSet, ParentReference, Route } from './gateway-types.js';
export { objectKey, parseKey } from './keys.js';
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
} from './object-types.js';
export type {
  AdminPolicy,
  IpBlock,
  NetworkPolicy,
  NetworkPolicyPeer,
  NetworkPolicyPort,
  NetworkPolicyRule,
} from './policy-types.js';
export type { Resources } from './resources.js';
