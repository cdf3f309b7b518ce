import { describe, expect, test } from 'vitest';
import { planUpdate } from '../../../src/update/index.js';
import { edited } from '../../support/pointers.js';

const created = (desired: any, set: Record<string, unknown>, options?: object) =>
  edited(planUpdate(desired, null, options).object, { set });

describe('a new desired value for an ignored field', () => {
  const ignore = ['spec.seed', 'spec.users[*].password'];
  const cache = (seed: string, size = 1) => ({
    apiVersion: 'example.com/v1',
    kind: 'Cache',
    spec: { seed, size, users: [{ name: 'shop', password: seed }] },
  });
  const fieldsV1 = {
    'f:metadata': { 'f:annotations': { 'f:kube-primitives/stamp': {} } },
    'f:spec': { 'f:unknownDefault': {} },
  };
  const fromServer = {
    '/spec/unknownDefault': 1,
    '/metadata/managedFields': [{ manager: 'my-operator', operation: 'Update', fieldsV1 }],
  };

  test('does not make an unknown default look like a field that we dropped', () => {
    const live = created(cache('a'), fromServer, { ignore });
    expect(planUpdate(cache('b'), live, { ignore }).action).toBe('none');
    expect(planUpdate(cache('b', 2), live, { ignore }).changes.map(({ path }) => path)).toEqual([
      'spec.size',
      'spec.unknownDefault',
    ]);
  });

  test('a stamp from before `ignore` was passed is still current', () => {
    expect(planUpdate(cache('a'), created(cache('a'), fromServer), { ignore }).action).toBe('none');
  });
});

test.each(['NodePort', 'LoadBalancer'])(
  'a Service whose ignored type became %s keeps what it needs',
  (type) => {
    const service = { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } };
    const live = created(service, { '/spec/type': type, '/spec/ports/0/nodePort': 30001 });
    const options = { ignore: ['spec.type'] };
    expect(planUpdate(service, live, options).action).toBe('none');
    const tampered = edited(live, { set: { '/spec/externalTrafficPolicy': 'Local' } });
    expect(planUpdate(service, tampered, options).changes).toMatchObject([
      { path: 'spec.externalTrafficPolicy' },
    ]);
  },
);
