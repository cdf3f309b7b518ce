import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createPackedProject } from '../support/packed.js';

const POLICIES = 'docs/examples/report/cluster/policies.yaml';

test('the example test file passes, and explains itself once a policy is broken', () => {
  const project = createPackedProject();
  onTestFinished(project.remove);
  project.copy('docs/examples');
  const vitest = () =>
    project.run('vitest', ['run', '--config', 'docs/examples/policy-test/vitest.config.ts']);
  const { status, stdout, stderr } = vitest();
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toContain('6 passed');
  expect(stdout).toContain(process.env.KUBE_PRIMITIVES_TOOLCHAIN ? ' v5.' : ' v4.');

  project.write(POLICIES, readFileSync(project.path(POLICIES), 'utf8').replace('port: sql', 'port: 5433'));
  expect(vitest()).toMatchObject({ status: 1, stderr: expect.stringContaining('only on TCP 5433') });
});
