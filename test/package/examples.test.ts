import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';

const CLUSTER = 'docs/examples/report/cluster';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
  project.copy('docs/examples');
});
afterAll(() => project?.remove());

const run = (example: string, ...args: string[]) =>
  project.run('tsx', [`docs/examples/${example}/main.ts`, ...args]);
const policies = () => readFileSync(project.path(CLUSTER, 'policies.yaml'), 'utf8');

describe('the report', () => {
  test('shows all four primitives on the sample cluster', () => {
    const { status, stdout } = run('report');
    expect(status).toBe(0);
    for (const part of [
      'to Pod/shop/db\n  on TCP 5432, let in by NetworkPolicy/shop/db spec.ingress[0]\n    from Pod/shop/api\n',
      'NetworkPolicy/shop/default-deny: node-a, node-b, node-c\n',
      '(ipset entries: 6, plain CIDRs: 26)\n  0.0.0.0/1 (half of /0',
      'Service/shop/web: none\nServiceAccount/shop/web: update\n',
      'shop (HTTP 80 shop.example.com): refused; under keep-serving it serves\n',
    ]) {
      expect(stdout).toContain(part);
    }
  });

  test('is the same when the manifests and their live objects share one file', () => {
    const files = readdirSync(project.path(CLUSTER)).map((name) =>
      readFileSync(project.path(CLUSTER, name), 'utf8'),
    );
    project.write('all.yaml', files.join('---\n'));
    expect(run('report', 'all.yaml')).toEqual(run('report'));
  });

  test('has only the parts that apply, however the file was saved', () => {
    const plain = run('report', `${CLUSTER}/policies.yaml`).stdout;
    expect(plain).toContain('## The ipset entries');
    expect(plain).not.toMatch(/listeners|a write|nodes/);
    const windows = `\uFEFF${policies().replaceAll('\n', '\r\n')}`;
    for (const encoding of ['utf8', 'utf16le'] as const) {
      writeFileSync(project.path('saved.yaml'), windows, encoding);
      expect(run('report', 'saved.yaml').stdout).toBe(plain);
    }
  });

  test.each([
    {
      edit: ['port: sql', 'port: 0'],
      parts: ['bad.yaml: NetworkPolicy/shop/db: spec.ingress[0].ports[0].port: cannot be 0'],
    },
    {
      edit: ['app: db', 'app: 1.10'],
      parts: ['bad.yaml: NetworkPolicy/shop/db: spec.podSelector.matchLabels.app:', 'quote it'],
    },
    { edit: ['kind: NetworkPolicy\n', ''], parts: ['bad.yaml: documents[0].kind: is required'] },
    { edit: ['[Ingress]', '[Ingress'], parts: ['bad.yaml', 'line'] },
  ])('names the file and the cause, with no stack trace, for $edit.1', ({ edit: [from, to], parts }) => {
    project.write('bad.yaml', policies().replace(from, to));
    const { status, stdout, stderr } = run('report', 'bad.yaml');
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    for (const part of parts) expect(stderr).toContain(part);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('names both files of an object that is given twice, and a file that is missing', () => {
    project.write('twice.yaml', policies().replace('port: sql', 'port: 1'));
    expect(run('report', CLUSTER, 'twice.yaml').stderr).toContain(
      `${CLUSTER}/policies.yaml and twice.yaml: NetworkPolicy/shop/db`,
    );
    expect(run('report', 'nowhere')).toMatchObject({
      status: 1,
      stderr: 'nowhere: no such file or folder\n',
    });
  });
});

test('the diff of two folders is Markdown for a pull request', () => {
  for (const side of ['before', 'after']) project.copy(`${CLUSTER}/pods.yaml`, `${side}/pods.yaml`);
  project.write('before/policies.yaml', policies());
  project.write('after/nested/policies.yml', policies().replace('port: sql', 'port: 5433'));
  const { status, stdout } = run('diff', 'before', 'after');
  expect(status).toBe(0);
  expect(
    stdout
      .split('\n')
      .filter((line) => line.startsWith('|'))
      .slice(2),
  ).toEqual([expect.stringMatching(/shop\/api.*shop\/db.*\| TCP 5433 \| TCP 5432 \|/)]);
  expect(stdout).toMatch(/\n```mermaid\nflowchart[^`]*\n```\n$/);
  expect(run('diff', 'before', 'before').stdout).toContain('No connection changes.');
});

test('the policy test file passes, and explains itself once a policy is broken', () => {
  const vitest = () =>
    project.run('vitest', ['run', '--config', 'docs/examples/policy-test/vitest.config.ts']);
  expect(vitest()).toMatchObject({ status: 0, stdout: expect.stringContaining('4 passed') });
  const sound = policies();
  project.write(`${CLUSTER}/policies.yaml`, sound.replace('port: sql', 'port: 5433'));
  const broken = vitest();
  project.write(`${CLUSTER}/policies.yaml`, sound);
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringContaining('only on TCP 5433') });
});
