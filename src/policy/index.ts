export { compilePolicies } from './compile-policies.js';
export { diffPolicies } from './connections/diff.js';
export { lintPolicies } from './lint/lint.js';
export type {
  Connection,
  ConnectionChange,
  ConnectionFilter,
  Endpoint,
  EntityDescription,
  HostDescription,
  LintOptions,
  NetworkPlugin,
  PodDescription,
  PolicyCaveat,
  PolicyDecision,
  PolicyModel,
  PolicyOptions,
  PolicyQuery,
  PolicyVerdict,
  PortRanges,
  Protocol,
} from './model/types.js';
export { formatPorts } from './print/format-ports.js';
export { connectionsToMarkdown, diffToMarkdown, type MarkdownOptions } from './print/markdown.js';
export { connectionsToMermaid, diffToMermaid } from './print/mermaid.js';
export { ruleCoverage } from './prove/coverage.js';
export { diffAccess } from './prove/diff-access.js';
export { exposureOf } from './prove/exposure.js';
export { findAllowed, findDenied } from './prove/find.js';
export { accessToMarkdown } from './prove/markdown.js';
export type {
  Access,
  AccessChange,
  ConnectionSet,
  EndpointFilter,
  EndpointSet,
  PortFilter,
  RuleCoverage,
  Selector,
} from './prove/sets/types.js';
export { type ExplainedConnection, explainConnections } from './query/explain-connections.js';
