import { expect, test } from 'vitest';
import { filter, routeModel, to, withRules } from '../../support/routing-objects.js';

const host = 'shop.example.com';

test.each([
  { host },
  { headers: { Host: host } },
  { headers: { ':authority': host } },
  { headers: { ':authority': [host], host: 'other.example.com' } },
])('the host of %j reaches the filters and the backend', (request) => {
  const outcomesWith = (...filters: object[]) =>
    routeModel(withRules([{ filters, ...to('a') }])).route(request).outcomes;
  expect(outcomesWith()).toMatchObject([{ request: { host } }]);
  const add = filter('RequestHeaderModifier', { add: [{ name: 'Host', value: 'b' }] });
  expect(outcomesWith(add)).toMatchObject([{ request: { host: `${host},b` } }]);
});
