export {
  type GatewayPreview,
  type ListenerChange,
  previewGatewayEdit,
  type RouteChange,
  type ServingChanges,
} from './edits/preview.js';
export { type ValidateListenersOptions, validateListeners } from './edits/validate-listeners.js';
export { recoverListeners } from './listeners/recover-listeners.js';
export { resolveListeners } from './listeners/resolve-listeners.js';
export type {
  BackendTls,
  HeaderEdit,
  Outcome,
  PolicyStatusOptions,
  RouteAnswer,
  RouteModel,
  RouteRequest,
  RouteTableBackend,
  RouteTableEntry,
  RouteTableFilter,
  RouteTableRow,
  RoutingOptions,
} from './model/request-types.js';
export type {
  BackendReference,
  CorsSettings,
  GrpcMethodMatch,
  HeaderModifier,
  PathModifier,
  RedirectSettings,
  RouteFilter,
  RouteMatch,
  RouteRetry,
  RouteTimeouts,
  ValueMatch,
} from './model/rule-types.js';
export type {
  BackendKind,
  GatewayAddress,
  GatewayClassStatus,
  GatewayClassStatusOptions,
  GatewayClassStatusResult,
  GatewayStatus,
  ListenerSetStatus,
  ListenerStatus,
  PolicyAncestorStatus,
  PolicyStatus,
  PolicyStatusResult,
  ProgrammedVerdict,
  RouteParentStatus,
  RouteStatus,
  StatusOptions,
  StatusResult,
  StatusResultOf,
} from './model/status-types.js';
export type {
  AttachOptions,
  CustomProtocol,
  GatewayRefusal,
  ListenerConflict,
  ListenerId,
  ListenerOptions,
  ListenerResolution,
  PreviewOptions,
} from './model/types.js';
export { compileRoutes } from './requests/compile-routes.js';
export { lintRoutes } from './requests/lint-routes.js';
export { type AttachedRoute, attachRoutes, type ListenerAttachment } from './routes/attach-routes.js';
export { computeGatewayClassStatus } from './status/class-status.js';
export { computeGatewayStatus } from './status/compute-status.js';
export { computePolicyStatus } from './status/policy-status.js';
