export { type AttachedRoute, attachRoutes, type ListenerAttachment } from './attach-routes.js';
export { computeGatewayStatus } from './compute-status.js';
export {
  type GatewayPreview,
  type ListenerChange,
  type PreviewOptions,
  previewGatewayEdit,
  type RouteChange,
  type ServingChanges,
} from './preview.js';
export { recoverListeners } from './recover-listeners.js';
export { resolveListeners } from './resolve-listeners.js';
export type {
  BackendKind,
  GatewayAddress,
  GatewayStatus,
  ListenerSetStatus,
  ListenerStatus,
  ProgrammedVerdict,
  RouteParentStatus,
  RouteStatus,
  StatusOptions,
  StatusResult,
  StatusResultOf,
} from './status-types.js';
export type {
  AttachOptions,
  CustomProtocol,
  GatewayRefusal,
  ListenerConflict,
  ListenerId,
  ListenerOptions,
  ListenerResolution,
} from './types.js';
export { type ValidateListenersOptions, validateListeners } from './validate-listeners.js';
