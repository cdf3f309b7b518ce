import { expect, test } from 'vitest';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, LABEL_VALUE } from '../../../src/internal/kube/formats.js';

const label = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const subdomain = `${label}(\\.${label})*`;
const name = '[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?';

const textsUpTo = (length: number): string[] =>
  length === 0
    ? ['']
    : ['', ...textsUpTo(length - 1).flatMap((text) => [...'a0Z-._/é'].map((next) => text + next))];

test.each([
  { what: 'a DNS label', format: DNS_LABEL, pattern: label, longest: 63 },
  { what: 'a subdomain', format: DNS_SUBDOMAIN, pattern: subdomain, longest: 253 },
  { what: 'a label value', format: LABEL_VALUE, pattern: `(${name})?`, longest: 63 },
  { what: 'a label key', format: LABEL_KEY, pattern: `(${subdomain}/)?${name}`, longest: 63 },
])("$what is what the API server's pattern takes", ({ format, pattern, longest }) => {
  const whole = new RegExp(`^${pattern}$`);
  expect(textsUpTo(5).filter((text) => format.accepts(text) !== whole.test(text))).toEqual([]);
  expect([longest, longest + 1].map((length) => format.accepts('a'.repeat(length)))).toEqual([true, false]);
});
