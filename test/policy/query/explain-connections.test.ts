import { expect, test } from 'vitest';
import { type ConnectionFilter, explainConnections, formatPorts } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { app, modelOf, networkPolicy, workload } from '../../support/policy-objects.js';
import { service } from '../../support/policy-services.js';

const block = (cidr: string, ...ports: number[]) => ({
  from: [{ ipBlock: { cidr } }],
  ports: ports.map((port) => ({ port })),
});
const model = modelOf([
  workload('shop/web'),
  service('shop/web', {
    ports: [
      { port: 8, targetPort: 80 },
      { port: 9, targetPort: 81 },
    ],
  }),
  networkPolicy('shop/in', {
    ingress: [
      block('10.0.0.0/9', 81),
      block('10.128.0.0/9', 81),
      block('10.0.0.0/8', 80, 82),
      { from: [{ podSelector: app('new') }], ports: [{ port: 81 }] },
      { from: [{ podSelector: app('new') }] },
    ],
  }),
]);
const parts = (filter: ConnectionFilter) =>
  [...explainConnections(model, filter)].map(
    ({ from, ports, ingress }) => `${from}: ${formatPorts(ports)} by ${ingress.rule}`,
  );

test('a row is split by port and by address, and no further', () => {
  expect([...model.connections({ to: 'shop/web' })]).toHaveLength(1);
  expect(parts({ to: 'shop/web' })).toEqual([
    '10.0.0.0/8: TCP 80, 82 by spec.ingress[2]',
    '10.0.0.0/9: TCP 81 by spec.ingress[0]',
    '10.128.0.0/9: TCP 81 by spec.ingress[1]',
  ]);
});

test('a row that one decision covers is one part, with all its protocols', () => {
  const open = modelOf([workload('shop/web')]);
  expect([...explainConnections(open)]).toMatchObject([...open.connections()]);
});

test('a described pod and a Service can be ends', () => {
  expect(parts({ from: { namespace: 'shop', labels: { app: 'new' } }, to: 'Service/shop/web' })).toEqual([
    'shop/{app=new}: TCP 8 by spec.ingress[4]',
    'shop/{app=new}: TCP 9 by spec.ingress[3]',
  ]);
});

test.each<[string, () => unknown]>([
  ['model', () => explainConnections({} as never)],
  ['from', () => explainConnections(model, { from: 'shop/wbe' })],
  ['to', () => explainConnections(model, { endpoint: 'shop/web', to: 'shop/web' })],
])('a bad %s throws at once', (path, call) => {
  expect(problemsOf(call)).toMatchObject([{ path }]);
});
