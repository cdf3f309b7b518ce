// A small cluster for the examples in Calico's and Antrea's tests.
import { collectResources, InvalidInputError } from '../../src/core/index.js';
import type { NetworkPlugin } from '../../src/plugins/index.js';
import { formatPorts, lintPolicies } from '../../src/policy/index.js';
import { modelOf, namespace, node, pod } from './policy-objects.js';

export const OUTSIDE = '203.0.113.1';

const SHOP = [
  namespace('shop', { env: 'prod' }),
  namespace('lab', { env: 'test' }),
  node('one', ['192.168.0.1']),
  node('two', ['192.168.0.2']),
  pod('shop/web', { ips: ['10.0.0.1'], spec: { nodeName: 'one', serviceAccountName: 'front' } }),
  pod('shop/db', {
    ips: ['10.0.0.2'],
    spec: { nodeName: 'one' },
    ports: [{ name: 'sql', containerPort: 5432 }],
  }),
  pod('lab/job', { ips: ['10.0.0.3'], spec: { nodeName: 'two' } }),
];

const brief = ({ code, path }: { code: string; path: string }) => `${code} ${path}`;

/** The shop with more objects, compiled under `onInvalid`. Problems and findings are `code path`. */
export function shopWith(plugin: NetworkPlugin, objects: readonly object[]) {
  const all = [...SHOP, ...objects];
  const problems: string[] = [];
  const model = modelOf(all, { plugin, onInvalid: (problem) => problems.push(brief(problem)) });
  const toDb = (from: any, port = 80) => model.check({ from, to: 'shop/db', port }).ingress;
  return {
    model,
    problems,
    unmodelled: model.unmodelled().map(brief),
    findings: () => lintPolicies(collectResources(all), { plugin }),
    lint: () => lintPolicies(collectResources(all), { plugin }).map(brief),
    ports: (from: any, to: any) => formatPorts(model.allowedPorts(from, to)),
    /** The ingress decision of `shop/db`. */
    toDb,
    /** Those of the web pod, the job and an outside address that reach `shop/db` on TCP 80. */
    reachDb: () => ['shop/web', 'lab/job', OUTSIDE].filter((from) => toDb(from).allowed),
    throwsWithoutOnInvalid() {
      try {
        modelOf(all, { plugin });
        return false;
      } catch (error) {
        if (error instanceof InvalidInputError) return true;
        throw error;
      }
    },
  };
}
