import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { RouteMatch } from '../model/rule-types.js';
import { type FilterType, GRPC_FILTERS, HTTP_FILTERS } from './read-filters.js';
import { readGrpcMatch, readHttpMatch } from './read-matches.js';

/** What differs between the CRDs of the route kinds. */
export interface RouteShape {
  /** The most `spec.hostnames`; 0 if the kind has no such field. */
  readonly hostnames: number;
  readonly filterTypes: readonly FilterType[];
  /** Absent if its rules have no `matches`. */
  readonly readMatch?: (fields: Fields, at: FieldPath) => RouteMatch;
  /** True for HTTPRoute, which alone has a default rule, `timeouts` and `retry`. */
  readonly isHttp?: true;
}

const SHAPES: ReadonlyMap<string, RouteShape> = /* @__PURE__ */ new Map<string, RouteShape>([
  ['HTTPRoute', { hostnames: 16, filterTypes: HTTP_FILTERS, readMatch: readHttpMatch, isHttp: true }],
  ['GRPCRoute', { hostnames: 16, filterTypes: GRPC_FILTERS, readMatch: readGrpcMatch }],
  ['TLSRoute', { hostnames: 1024, filterTypes: [] }],
]);

/** TCPRoute and UDPRoute. */
const PORT_ONLY: RouteShape = { hostnames: 0, filterTypes: [] };

export function shapeOf(kind: string): RouteShape {
  return SHAPES.get(kind) ?? PORT_ONLY;
}
