import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkGatewayCase, type GatewayCase } from '../support/gateway-cases.js';
import { readCase } from '../support/shared-cases.js';

describe.each([
  { file: 'conformance.yaml', count: 44 },
  { file: 'envoy-gateway.yaml', count: 9 },
])('$file', ({ file, count }) => {
  const cases: GatewayCase[] = parse(readCase(`gateway/${file}`), { maxAliasCount: -1 });
  test('is whole', () => expect(cases).toHaveLength(count));
  test.each(cases)('$name', checkGatewayCase);
});
