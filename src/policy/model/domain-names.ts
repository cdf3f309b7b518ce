import type { Format } from '../../internal/kube/formats.js';
import { isWildcard } from '../../internal/kube/network.js';
import type { DomainNamesPeer } from './peers.js';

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

/** Whether a peer has a name or pattern that matches a host, which must be normalised. */
export function matchesHost({ names, wildcard }: DomainNamesPeer, host: string): boolean {
  if (wildcard === 'any-text') return names.some((pattern) => matchesGlob(pattern, host));
  const labels = host.split('.');
  return names.some((pattern) => pattern === '*' || matchesByLabel(pattern, labels));
}

function matchesByLabel(pattern: string, labels: readonly string[]): boolean {
  const parts = pattern.split('.');
  const isOpen = parts.length > 1 && /^\*{2,}$/.test(parts[0] as string);
  const extra = labels.length - parts.length;
  if (extra < 0 || (extra > 0 && !isOpen)) return false;
  return parts.every((part, index) => matchesGlob(part, labels[extra + index] as string));
}

/** `*` is any text. This takes linear time for each part, where a regular expression could backtrack. */
function matchesGlob(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
