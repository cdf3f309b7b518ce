export { diffPolicies } from './diff.js';
export { formatPorts } from './format-ports.js';
export { lintPolicies } from './lint.js';
export { connectionsToMarkdown, diffToMarkdown } from './markdown.js';
export { connectionsToMermaid, diffToMermaid } from './mermaid.js';
export { compilePolicies } from './model.js';
export type {
  Connection,
  ConnectionChange,
  ConnectionFilter,
  Endpoint,
  HostDescription,
  PodDescription,
  PolicyCaveat,
  PolicyDecision,
  PolicyModel,
  PolicyOptions,
  PolicyQuery,
  PolicyVerdict,
  PortRanges,
  Protocol,
} from './types.js';
