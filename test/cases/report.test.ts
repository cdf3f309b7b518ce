import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';
import { casePath } from '../support/shared-cases.js';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
  project.copy('docs/examples');
});
afterAll(() => project?.remove());

test.each(readdirSync(casePath('policy/real')))('the report runs on %s', (file) => {
  const { status, stdout, stderr } = project.run('tsx', [
    'docs/examples/report/main.ts',
    casePath(`policy/real/${file}`),
  ]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^to Deployment\/\S+\n {2}on .+, let in by NetworkPolicy\/.+\n {4}from /m);
});
