import { readOptions } from '../internal/arguments.js';
import { lazy } from '../internal/lazy.js';
import { Problems } from '../internal/problems.js';
import { decide } from './attachment.js';
import { HostnameIndex } from './hostnames.js';
import { readCluster } from './resolution.js';
import { RouteStatusWriter } from './route-status.js';
import { startDraft } from './status-draft.js';
import { readStatusSettings } from './status-settings.js';

/** As `keepReadersWarm`: a tiny decision that is never used, with an instance of each class in it. */
export const keepGatewayWarm: () => unknown = /* @__PURE__ */ lazy(() => {
  const listeners = [{ name: 'a', port: 80, protocol: 'HTTP' }];
  const routes = [{ kind: 'HTTPRoute', metadata: { name: 'a' }, spec: { parentRefs: [{ name: 'a' }] } }];
  const resources = {
    routes,
    gateways: [{ metadata: { name: 'a' }, spec: { gatewayClassName: 'a', listeners } }],
  };
  const options = {
    controllerName: 'example.com/a',
    now: '2000-01-01T00:00:00Z',
    unchecked: ['gatewayClasses'],
  };
  const settings = readOptions(options, readStatusSettings);
  const problems = new Problems();
  const cluster = readCluster(resources, settings, problems);
  const writer = new RouteStatusWriter(cluster.references, settings);
  return [
    // Its routes stay unread, since only they hold on to what attaches them.
    decide(resources, cluster, settings, problems),
    Array.from(decide(resources, cluster, settings, problems).routes, (route) => [
      route,
      writer.write(route),
    ]),
    writer,
    new HostnameIndex([]),
    cluster.owners.map(({ source }) => startDraft(source, settings.now)),
  ];
});
