import type { Format } from '../../internal/kube/formats.js';
import { isWildcard } from '../../internal/kube/network.js';

const LABEL_PATTERN = /^[a-z0-9](?:[-\w]*[a-z0-9])?$/i;
const LONGEST_NAME = 1024;

export const HOST_NAME: Format = {
  expected: 'a host name, such as "api.example.com"',
  accepts: (text) =>
    text.length <= LONGEST_NAME && labelsOf(text).every((label) => LABEL_PATTERN.test(label)),
};

export const DOMAIN_PATTERN: Format = {
  expected: 'a domain name of two labels or more, which may start with "*."',
  accepts(text) {
    const name = isWildcard(text) ? text.slice(2) : text;
    return HOST_NAME.accepts(name) && labelsOf(name).length > 1;
  },
};

/** DNS ignores case, and a dot at the end. */
export function normalizeHost(name: string): string {
  return (name.endsWith('.') ? name.slice(0, -1) : name).toLowerCase();
}

function labelsOf(name: string): string[] {
  return normalizeHost(name).split('.');
}
