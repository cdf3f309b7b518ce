// A user of no plugin bundles none, and a user of one bundles no other.
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';

/** Field names that only one plugin's reader knows. They are found even in minified code. */
const FIELDS = {
  cilium: ['enableDefaultDeny', 'cidrGroupRef', 'io.cilium.k8s.policy.serviceaccount'],
  calico: ['notSelector', 'serviceAccountSelector', 'projectcalico.org/orchestrator'],
  antrea: ['childGroups', 'l7Protocols', 'SecurityOps'],
};

let project: Project;
beforeAll(() => {
  project = createPackedProject();
});
afterAll(() => project.remove());

test.each<[string, (keyof typeof FIELDS)[]]>([
  ["* from 'kube-primitives/policy'", []],
  ["* from 'kube-primitives/span'", []],
  ["{ compilePolicies, lintPolicies, createSpanTracker } from 'kube-primitives'", []],
  ["{ cilium } from 'kube-primitives/plugins'", ['cilium']],
  ["{ calico } from 'kube-primitives/plugins'", ['calico']],
  ["{ antrea } from 'kube-primitives/plugins'", ['antrea']],
  ["{ calico, compilePolicies } from 'kube-primitives'", ['calico']],
])('a bundle of %s holds the readers of %j', async (exports, plugins) => {
  const { outputFiles } = await build({
    stdin: { contents: `export ${exports};`, resolveDir: project.folder },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    logLevel: 'silent',
  });
  const found = Object.values(FIELDS)
    .flat()
    .filter((field) => outputFiles[0]?.text.includes(field));
  expect(found).toEqual(plugins.flatMap((plugin) => FIELDS[plugin]));
});
