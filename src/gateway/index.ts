export {
  type GatewayPreview,
  type ListenerChange,
  type PreviewOptions,
  previewGatewayEdit,
  type RouteChange,
  type ServingChanges,
} from './edits/preview.js';
export { type ValidateListenersOptions, validateListeners } from './edits/validate-listeners.js';
export { recoverListeners } from './listeners/recover-listeners.js';
export { resolveListeners } from './listeners/resolve-listeners.js';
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
} from './model/status-types.js';
export type {
  AttachOptions,
  CustomProtocol,
  GatewayRefusal,
  ListenerConflict,
  ListenerId,
  ListenerOptions,
  ListenerResolution,
} from './model/types.js';
export { type AttachedRoute, attachRoutes, type ListenerAttachment } from './routes/attach-routes.js';
export { computeGatewayStatus } from './status/compute-status.js';
