import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { collectResources, InvalidInputError } from '../../src/core/index.js';
import { attachRoutes, compileRoutes, previewGatewayEdit } from '../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  core,
  gateway,
  listener,
  route,
  statusOf,
} from '../support/gateway-objects.js';
import { checkRoutingCase, routingCases } from '../support/routing-cases.js';
import { readCase } from '../support/shared-cases.js';

describe.each(['conformance', 'envoy-gateway', 'rules'])('%s.json', (file) => {
  test.each(routingCases(file))('$name', checkRoutingCase);
});

test.each(routingCases('admission'))(
  'a rule is refused just if the server refuses it: $name',
  ({ rules, apiServerAccepts }) => {
    const resources = cluster(gateway('main', [listener('web', 'HTTP', 80)]), route('shop', { rules }));
    const ask = () => compileRoutes(resources).route({ host: 'shop.example.com', path: '/a' });
    if (apiServerAccepts) expect(ask().outcomes).not.toEqual([]);
    else expect(ask).toThrow(InvalidInputError);
  },
);

const reports = parse(readCase('reports/cases.yaml'), { version: '1.1', maxAliasCount: -1 });

test.each<any>(reports.preview)('preview: $id', ({ before, after, offline = [], online = [] }) => {
  const preview = previewGatewayEdit(collectResources(before), collectResources(after), { controllerName });
  const summarise = ({ routes }: any) =>
    routes.map(({ route, entirely, listeners }: any) => ({
      route,
      entirely,
      hostnames: listeners.flatMap(({ hostnames }: any) => hostnames),
    }));
  expect([summarise(preview.offline), summarise(preview.online)]).toEqual([offline, online]);
});

test.each<any>(reports.certificate)('certificate: $id', ({ 'tls.crt': crt, 'tls.key': key, resolves }) => {
  for (const content of [
    { stringData: { 'tls.crt': crt, 'tls.key': key } },
    { data: { 'tls.crt': btoa(crt), 'tls.key': btoa(key) } },
  ]) {
    const objects = [gateway('main', [listener('secure', 'HTTPS', 443)]), core('Secret', 'cert', content)];
    const [status] = statusOf(objects)['Gateway/infra/main'].status.listeners;
    expect(brief(status).ResolvedRefs).toBe(resolves ? 'True/ResolvedRefs' : 'False/InvalidCertificateRef');
    expect(attachRoutes(cluster(objects), { controllerName })[0]?.serving).toBe(resolves);
  }
});
