import { expect, test } from 'vitest';
import { app, modelOf, networkPolicy, pod } from '../../support/policy-objects.js';

const service = {
  kind: 'Service',
  metadata: { name: 'db', namespace: 'shop' },
  spec: { selector: app('db').matchLabels, ports: [{ port: 80 }] },
};
const model = modelOf([pod('shop/web'), pod('shop/db'), service, networkPolicy('shop/closed')]);

test.each([
  ['db.shop', ['service']],
  ['db.shop.svc.corp.local', ['service']],
  ['other.shop', []],
  ['db.shop.example.com', []],
])('the host %s is evaluated as outside, with the caveats %j', (host, caveats) => {
  expect(model.check({ from: 'shop/web', to: { host }, port: 80 })).toMatchObject({
    allowed: true,
    ingress: { caveats },
  });
});
