import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import type { Format } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { HTTP_METHODS } from '../model/http.js';
import type { GrpcMethodMatch, RouteMatch, ValueMatch } from '../model/rule-types.js';
import {
  GRPC_METHOD,
  GRPC_SERVICE,
  HEADER_NAME,
  HEADER_VALUE,
  PATH,
  QUERY_VALUE,
  SHORT_TEXT,
} from './rule-formats.js';
import { readItems, reportRepeats } from './schema.js';

const PATH_TYPES = ['Exact', 'PathPrefix', 'RegularExpression'] as const;
const VALUE_TYPES = ['Exact', 'RegularExpression'] as const;

export function readHttpMatch(fields: Fields, at: FieldPath): RouteMatch {
  const path = at.fields(fields.path, 'path') ?? NO_FIELDS;
  const pathAt = at.in('path');
  const type = pathAt.oneOf(path.type, 'type', PATH_TYPES) ?? 'PathPrefix';
  const value = pathAt.string(path.value, 'value', type === 'RegularExpression' ? SHORT_TEXT : PATH) ?? '/';
  return {
    path: { type, value },
    method: at.oneOf(fields.method, 'method', HTTP_METHODS),
    headers: readHeaderMatches(fields.headers, at),
    queryParams: readValueMatches(fields.queryParams, 'queryParams', QUERY_VALUE, at),
  };
}

export function readGrpcMatch(fields: Fields, at: FieldPath): RouteMatch {
  const method = at.fields(fields.method, 'method');
  return {
    method: method && readGrpcMethod(method, at.in('method')),
    headers: readHeaderMatches(fields.headers, at),
  };
}

function readGrpcMethod(fields: Fields, at: FieldPath): GrpcMethodMatch {
  const type = at.oneOf(fields.type, 'type', VALUE_TYPES) ?? 'Exact';
  if (isAbsent(fields.service) && isAbsent(fields.method))
    at.report('required', 'needs a service, a method or both');
  // The API says that an empty service or method matches any.
  return {
    type,
    service: at.string(fields.service, 'service', type === 'Exact' ? GRPC_SERVICE : SHORT_TEXT) || undefined,
    method: at.string(fields.method, 'method', type === 'Exact' ? GRPC_METHOD : SHORT_TEXT) || undefined,
  };
}

function readHeaderMatches(list: unknown, at: FieldPath): ValueMatch[] | undefined {
  return readValueMatches(list, 'headers', HEADER_VALUE, at)?.filter(isFirstOfItsName);
}

function readValueMatches(
  list: unknown,
  step: string,
  format: Format,
  at: FieldPath,
): ValueMatch[] | undefined {
  if (isAbsent(list)) return undefined;
  const matches = readItems(list, step, 16, at, (fields, itemAt) => {
    const type = itemAt.oneOf(fields.type, 'type', VALUE_TYPES) ?? 'Exact';
    const pair = readNameAndValue(fields, format, itemAt);
    return pair && { type, ...pair };
  });
  reportRepeats(
    matches.map(({ name }) => name),
    at.in(step),
  );
  return matches;
}

export function readNameAndValue(
  fields: Fields,
  format: Format,
  at: FieldPath,
): { name: string; value: string } | undefined {
  const name = at.string(at.required(fields.name, 'name'), 'name', HEADER_NAME);
  const value = at.string(at.required(fields.value, 'value'), 'value', format);
  return name === undefined || value === undefined ? undefined : { name, value };
}

/** Of headers whose names differ only in case, the API counts the first. */
export function isFirstOfItsName<T extends { readonly name: string }>(
  header: T,
  index: number,
  headers: readonly T[],
): boolean {
  const name = header.name.toLowerCase();
  return headers.findIndex((other) => other.name.toLowerCase() === name) === index;
}
