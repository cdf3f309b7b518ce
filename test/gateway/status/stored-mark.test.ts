// The start of our own `Programmed=False` message is a stored format: later releases must recognise it.
import { expect, test } from 'vitest';
import { computeGatewayStatus } from '../../../src/gateway/index.js';
import { cluster, controllerName, gateway, listener, NOW, tlsSecret } from '../../support/gateway-objects.js';

const main = gateway('main', [listener('web', 'HTTPS', 443)]);

function programmedOf(...objects: object[]) {
  const [result] = computeGatewayStatus(cluster(...objects), { controllerName, now: NOW });
  return result.object.status.listeners[0].conditions.find(({ type }) => type === 'Programmed');
}

function withStoredMessage(message: string) {
  const stored = { type: 'Programmed', status: 'False', reason: 'Invalid', message };
  const conditions = [{ ...stored, observedGeneration: 1, lastTransitionTime: NOW }];
  return { ...main, status: { listeners: [{ name: 'web', conditions }] } };
}

test('a listener that cannot serve gets the mark', () => {
  expect(programmedOf(main).message).toMatch(/^cannot be programmed: /);
});

test('a stored condition with the mark is replaced once its cause is gone', () => {
  const stored = withStoredMessage('cannot be programmed: the Secret is missing');
  expect(programmedOf(stored, tlsSecret('cert'))).toMatchObject({ status: 'Unknown', reason: 'Pending' });
});

test("a stored condition without the mark is the caller's, and stays", () => {
  const stored = withStoredMessage('the proxy is down');
  expect(programmedOf(stored, tlsSecret('cert'))).toMatchObject({ status: 'False', reason: 'Invalid' });
});
