import { describe, expect, test } from 'vitest';
import { resolveListeners, validateListeners } from '../../src/gateway/index.js';
import { fixture } from '../support/fixtures.js';
import { checkGatewayCase, type GatewayCase } from '../support/gateway-cases.js';

describe.each(['strategies.yaml', 'reports.yaml'])('%s', (file) => {
  test.each<GatewayCase>(fixture(`gateway/${file}`))('$name', checkGatewayCase);
});

describe.each([
  { field: 'gateways', kind: 'Gateway', spec: { gatewayClassName: 'ours' } },
  { field: 'listenerSets', kind: 'ListenerSet', spec: { parentRef: { name: 'main' } } },
])('what the API server says of a $kind', ({ field, kind, spec }) => {
  test.each<any>(fixture('gateway/admission.yaml'))('$name', ({ name, listeners, apiServerAccepts }) => {
    const object = { kind, metadata: { name: 'trial' }, spec: { ...spec, listeners } };
    const resolve = () => resolveListeners({ [field]: [object] });
    // The server refuses a repeated port, protocol and hostname. For us that is a conflict, not an error.
    if (apiServerAccepts || name.startsWith('two ')) expect(resolve).not.toThrow();
    else expect(resolve).toThrow(expect.objectContaining({ name: 'InvalidInputError' }));

    const problems = validateListeners(object);
    const isClashThatServerMisses =
      /^(HTTPS?|TLS) and (TCP|HTTPS)$|^HTTP and TLS|^HTTPS and TLS, (same|no) /.test(name);
    expect(problems.length > 0).toBe(!apiServerAccepts || isClashThatServerMisses);
    for (const { path } of problems) expect(path).toMatch(/^spec\.listeners/);
  });
});
