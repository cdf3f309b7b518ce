// What the CRDs demand of the strings in a rule. Where the standard and the experimental CRDs differ, the
// more lenient one holds, so that nothing that a server stores is refused.

import type { Format } from '../../internal/kube/formats.js';
import { isToken } from '../model/http.js';
import { hasAtMost } from './schema.js';

const PATH_PATTERN = /^\/(?:[-\w/.~!$&'()*+,;=:@]|%[\da-fA-F]{2})*$/;
const FORBIDDEN_IN_PATH = /\/\/|\/\.\.?(?:\/|$)|%2f/i;
const ORIGIN_PATTERN = /^(?:\*|https?:\/\/(?:(?:\*\.)?(?:[a-zA-Z\d-]+\.)*[a-zA-Z\d-]+|\*)(?::\d{1,5})?)$/;
const DURATION_PATTERN = /^(?:\d{1,5}(?:h|ms|m|s)){1,4}$/;
const GRPC_SERVICE_PATTERN = /^\.?[a-z_]\w*(?:\.[a-z_]\w*)*$/i;
const GRPC_METHOD_PATTERN = /^[a-z_]\w*$/i;

export const PATH: Format = {
  expected: 'a path that starts with "/" and has no query, space, "//", "%2F", "." or ".." segment',
  accepts: (text) => text.length <= 1024 && PATH_PATTERN.test(text) && !FORBIDDEN_IN_PATH.test(text),
};

export const SHORT_TEXT: Format = {
  expected: 'at most 1,024 characters',
  accepts: (text) => hasAtMost(1024, text),
};

export const HEADER_NAME: Format = {
  expected: 'a name of 1 to 256 characters with no space or colon, such as "x-version"',
  accepts: (text) => text.length <= 256 && isToken(text),
};

export const HEADER_VALUE: Format = {
  expected: '1 to 4,096 characters',
  accepts: (text) => text !== '' && hasAtMost(4096, text),
};

export const QUERY_VALUE: Format = {
  expected: '1 to 1,024 characters',
  accepts: (text) => text !== '' && hasAtMost(1024, text),
};

export const ORIGIN: Format = {
  expected: '"*", or an origin with no path, such as "https://example.com" or "https://*.example.com:8443"',
  accepts: (text) => text.length <= 253 && ORIGIN_PATTERN.test(text),
};

export const DURATION: Format = {
  expected: 'a duration, such as "10s", "500ms" or "1h30m"',
  accepts: (text) => DURATION_PATTERN.test(text),
};

export const GRPC_SERVICE: Format = {
  expected: 'a service with its package, such as "shop.Cart"',
  accepts: (text) => text.length <= 1024 && GRPC_SERVICE_PATTERN.test(text),
};

export const GRPC_METHOD: Format = {
  expected: 'a method, such as "AddItem"',
  accepts: (text) => text.length <= 1024 && GRPC_METHOD_PATTERN.test(text),
};
