import { type Fields, isAbsent, NO_ITEMS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN, type Format } from '../../internal/kube/formats.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { copyFields } from '../../internal/read/copy.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { HTTP_METHODS } from '../model/http.js';
import type {
  CorsSettings,
  HeaderModifier,
  PathModifier,
  RedirectSettings,
  RouteFilter,
} from '../model/rule-types.js';
import { isFirstOfItsName, readNameAndValue } from './read-matches.js';
import { readBackendRef, readReference } from './read-reference.js';
import { HEADER_NAME, HEADER_VALUE, ORIGIN, SHORT_TEXT } from './rule-formats.js';
import { LARGEST_INT32, readBoundedList, readItems, reportRepeats } from './schema.js';

export type FilterType = RouteFilter['type'];

interface FilterKind {
  /** The field that holds the filter's settings. */
  readonly field: string;
  readonly read: (settings: Fields, at: FieldPath) => object | undefined;
  /** Whether one list may have several. */
  readonly repeats?: true;
}

const FILTERS: Readonly<Record<FilterType, FilterKind>> = {
  RequestHeaderModifier: { field: 'requestHeaderModifier', read: readHeaderModifier },
  ResponseHeaderModifier: { field: 'responseHeaderModifier', read: readHeaderModifier },
  RequestMirror: { field: 'requestMirror', read: readMirror, repeats: true },
  ExtensionRef: { field: 'extensionRef', read: readExtensionRef, repeats: true },
  RequestRedirect: { field: 'requestRedirect', read: readRedirect },
  URLRewrite: { field: 'urlRewrite', read: readRewrite },
  CORS: { field: 'cors', read: readCors },
  ExternalAuth: { field: 'externalAuth', read: readExternalAuth, repeats: true },
};

export const GRPC_FILTERS: readonly FilterType[] = [
  'RequestHeaderModifier',
  'ResponseHeaderModifier',
  'RequestMirror',
  'ExtensionRef',
];
export const HTTP_FILTERS: readonly FilterType[] = /* @__PURE__ */ GRPC_FILTERS.concat(
  'RequestRedirect',
  'URLRewrite',
  'CORS',
  'ExternalAuth',
);

/** Reads the `filters` of the rule or backend at `at`. Use the result only if no problem was reported. */
export function readFilters(
  list: unknown,
  types: readonly FilterType[],
  at: FieldPath,
): readonly RouteFilter[] {
  if (isAbsent(list) || types.length === 0) return NO_ITEMS;
  const filters = readItems(list, 'filters', 16, at, (fields, itemAt) => readFilter(fields, types, itemAt));
  const single = filters.map(({ type }) => type).filter((type) => !FILTERS[type].repeats);
  reportRepeats(single, at.in('filters'));
  if (single.includes('RequestRedirect') && single.includes('URLRewrite')) {
    at.in('filters').report('invalid-value', 'has both RequestRedirect and URLRewrite; keep one');
  }
  return filters;
}

/** How a filter changes the path, if it does. */
export function pathModifierOf(filter: RouteFilter): PathModifier | undefined {
  if (filter.type === 'RequestRedirect') return filter.requestRedirect.path;
  return filter.type === 'URLRewrite' ? filter.urlRewrite.path : undefined;
}

function readFilter(fields: Fields, types: readonly FilterType[], at: FieldPath): RouteFilter | undefined {
  const type = at.oneOf(at.required(fields.type, 'type'), 'type', types);
  if (type === undefined) return undefined;
  for (const other of types)
    if (other !== type) refuseField(fields, FILTERS[other].field, `type ${type}`, at);
  const { field, read } = FILTERS[type];
  const given = at.fields(at.required(fields[field], field), field);
  const settings = given && read(given, at.in(field));
  // The table pairs each type with its own field and reader.
  return settings && ({ type, [field]: settings } as RouteFilter);
}

function refuseField(fields: Fields, field: string, cause: string, at: FieldPath): void {
  if (!isAbsent(fields[field]))
    at.in(field).report('invalid-value', `is not allowed with ${cause}; remove it`);
}

function readHeaderModifier(fields: Fields, at: FieldPath): HeaderModifier {
  return {
    set: readHeaders(fields.set, 'set', at),
    add: readHeaders(fields.add, 'add', at),
    remove: readTextSet(fields.remove, 'remove', 16, undefined, at),
  };
}

function readHeaders(list: unknown, step: string, at: FieldPath): HeaderModifier['set'] {
  if (isAbsent(list)) return undefined;
  const headers = readItems(list, step, 16, at, (fields, itemAt) =>
    readNameAndValue(fields, HEADER_VALUE, itemAt),
  );
  reportRepeats(
    headers.map(({ name }) => name),
    at.in(step),
  );
  return headers.filter(isFirstOfItsName);
}

function readTextSet(
  list: unknown,
  step: string,
  most: number,
  format: Format | undefined,
  at: FieldPath,
): string[] | undefined {
  if (isAbsent(list)) return undefined;
  const texts = at.items(readBoundedList(list, step, most, at), step, (item, itemAt) =>
    itemAt.string(itemAt.required(item), undefined, format),
  );
  reportRepeats(texts, at.in(step));
  return texts;
}

function readMirror(fields: Fields, at: FieldPath): object | undefined {
  const backendRef = readBackendRef(fields.backendRef, at.in('backendRef'));
  const percent = at.integer(fields.percent, 'percent', 0, 100);
  if (percent !== undefined) refuseField(fields, 'fraction', 'percent', at);
  const fraction = at.fields(fields.fraction, 'fraction');
  return (
    backendRef && { backendRef, percent, fraction: fraction && readFraction(fraction, at.in('fraction')) }
  );
}

function readFraction(fields: Fields, at: FieldPath): object {
  const denominator = at.integer(fields.denominator, 'denominator', 1, LARGEST_INT32) ?? 100;
  const numerator = at.integer(at.required(fields.numerator, 'numerator'), 'numerator', 0, denominator);
  return { numerator, denominator };
}

/** An extension is always in the route's own namespace: the field has no `namespace`. */
function readExtensionRef({ group, kind, name }: Fields, at: FieldPath): object | undefined {
  return readReference({ group, kind, name }, {}, at);
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

function readRedirect(fields: Fields, at: FieldPath): RedirectSettings {
  const statusCode = at.integer(fields.statusCode, 'statusCode', 301, 308) ?? 302;
  if (!REDIRECT_STATUSES.includes(statusCode))
    at.in('statusCode').invalid(REDIRECT_STATUSES.join(' or '), statusCode);
  return {
    scheme: at.oneOf(fields.scheme, 'scheme', ['http', 'https']),
    ...readRewrite(fields, at),
    port: at.integer(fields.port, 'port', 1, LAST_PORT),
    statusCode,
  };
}

function readRewrite(fields: Fields, at: FieldPath): Pick<RedirectSettings, 'hostname' | 'path'> {
  const hostname = at.string(fields.hostname, 'hostname', DNS_SUBDOMAIN);
  const path = at.fields(fields.path, 'path');
  return { hostname, path: path && readPathModifier(path, at.in('path')) };
}

function readPathModifier(fields: Fields, at: FieldPath): PathModifier | undefined {
  const type = at.oneOf(at.required(fields.type, 'type'), 'type', ['ReplaceFullPath', 'ReplacePrefixMatch']);
  if (type === undefined) return undefined;
  const isFull = type === 'ReplaceFullPath';
  refuseField(fields, isFull ? 'replacePrefixMatch' : 'replaceFullPath', `type ${type}`, at);
  const field = isFull ? 'replaceFullPath' : 'replacePrefixMatch';
  const text = at.string(at.required(fields[field], field), field, SHORT_TEXT) ?? '';
  return isFull ? { type, replaceFullPath: text } : { type, replacePrefixMatch: text };
}

const CORS_METHOD: Format = {
  expected: 'an HTTP method in upper case, or "*"',
  accepts: (text) => text === '*' || HTTP_METHODS.some((method) => method === text),
};

function readCors(fields: Fields, at: FieldPath): CorsSettings {
  const readAllowed = (step: string, most: number, format: Format): string[] | undefined => {
    const texts = readTextSet(fields[step], step, most, format, at);
    if (texts?.includes('*') && texts.length > 1)
      at.in(step).report('invalid-value', 'has "*" beside other items; keep one or the other');
    return texts;
  };
  return {
    allowOrigins: readAllowed('allowOrigins', 64, ORIGIN),
    allowMethods: readAllowed('allowMethods', 9, CORS_METHOD),
    allowHeaders: readAllowed('allowHeaders', 64, HEADER_NAME),
    exposeHeaders: readTextSet(fields.exposeHeaders, 'exposeHeaders', 64, HEADER_NAME, at),
    allowCredentials: at.boolean(fields.allowCredentials, 'allowCredentials'),
    maxAge: at.integer(fields.maxAge, 'maxAge', 1, LARGEST_INT32) ?? 5,
  };
}

/** The settings under `http`, `grpc` and `forwardBody` are for the data plane, and are copied unchecked. */
function readExternalAuth(fields: Fields, at: FieldPath): object | undefined {
  const protocol = at.oneOf(at.required(fields.protocol, 'protocol'), 'protocol', ['HTTP', 'GRPC']);
  const backendRef = readBackendRef(fields.backendRef, at.in('backendRef'));
  if (protocol === undefined || backendRef === undefined) return undefined;
  const [own, other] = protocol === 'HTTP' ? (['http', 'grpc'] as const) : (['grpc', 'http'] as const);
  at.fields(at.required(fields[own], own), own);
  refuseField(fields, other, `protocol ${protocol}`, at);
  return {
    ...copyFields({ [own]: fields[own], forwardBody: fields.forwardBody ?? undefined }, at),
    protocol,
    backendRef,
  };
}
