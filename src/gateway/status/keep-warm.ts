import { lazy } from '../../internal/data/lazy.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { readCluster } from '../listeners/resolution.js';
import { HostnameIndex } from '../model/hostnames.js';
import { readStatusSettings } from '../options/status-settings.js';
import { decide } from '../routes/attachment.js';
import { RouteStatusWriter } from './route-status.js';
import { startDraft } from './status-draft.js';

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
    cluster.owners.map(({ object }) => startDraft(object, settings.now)),
  ];
});
