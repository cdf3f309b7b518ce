import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attachRoutes } from '../../../src/gateway/index.js';
import {
  cluster,
  controllerName,
  FROM_ALL,
  gateway,
  listener,
  route,
} from '../../support/gateway-objects.js';

const hostname = fc.constantFrom('a.x.com', 'b.x.com', 'a.e.x.com', '*.x.com', '*.e.x.com', 'x.org');

test('a route attaches to a listener once, and however many others there are', () => {
  const listeners = fc.array(fc.tuple(fc.option(hostname, { nil: undefined }), fc.boolean()), {
    minLength: 12,
  });
  const property = fc.property(listeners, fc.array(hostname, { maxLength: 3 }), (rows, hostnames) => {
    const all = rows.map(([name, isOpen], index) =>
      listener(`l${index}`, 'HTTP', 80 + index, name, isOpen ? FROM_ALL : {}),
    );
    const parentRefs = [
      { name: 'main', namespace: 'infra' },
      { name: 'main', namespace: 'infra', port: 80 },
    ];
    const routes = ['infra/a', 'shop/b'].map((id) => route(id, { parentRefs, hostnames }));
    const attach = (some: object[]) =>
      attachRoutes(cluster(gateway('main', some), routes), { controllerName }).map((entry) => entry.routes);
    expect(attach(all)).toEqual(all.flatMap((one) => attach([one])));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
