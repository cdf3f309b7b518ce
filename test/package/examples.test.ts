import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';
import { networkPolicy, pod } from '../support/policy-objects.js';

const CLUSTER = 'docs/examples/report/cluster';
const ISTIO = {
  apiVersion: 'security.istio.io/v1',
  kind: 'AuthorizationPolicy',
  metadata: { name: 'all', namespace: 'mesh' },
  spec: {},
};
const { stringify } = JSON;
const leftOutOf = (report: string) => report.split('## Left out')[1];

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
      'status.example.com, PathPrefix /health -> Service/shop/web:8080, by HTTPRoute/shop/status spec.rules[0]\n',
      'Nothing was left out.\n',
    ]) {
      expect(stdout).toContain(part);
    }
  });

  test('is the same when the manifests and their live objects share one file', () => {
    const files = readdirSync(project.path(CLUSTER)).map((name) =>
      readFileSync(project.path(CLUSTER, name), 'utf8'),
    );
    project.write('all.yaml', files.join('---\n'));
    expect(run('report', 'all.yaml')).toEqual(run('report', CLUSTER));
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
  ])('goes on, and ends with the file and the cause, for $edit.1', ({ edit: [from, to], parts }) => {
    project.write('bad.yaml', policies().replace(from, to));
    const { status, stdout, stderr } = run('report', 'bad.yaml', `${CLUSTER}/pods.yaml`);
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
    expect(stdout).toContain('to Pod/shop/web\n');
    for (const part of parts) expect(leftOutOf(stdout)).toContain(part);
  });

  test('names both files of an object that is given twice, and a file that is missing', () => {
    project.write('twice.yaml', policies().replace('port: sql', 'port: 1'));
    const { status, stdout } = run('report', CLUSTER, 'twice.yaml', 'nowhere');
    expect(status).toBe(1);
    expect(leftOutOf(stdout)).toContain(`${CLUSTER}/policies.yaml and twice.yaml: NetworkPolicy/shop/db`);
    expect(leftOutOf(stdout)).toContain('nowhere: no such file or folder');
  });

  test('says what it leaves out of a repository, and passes over its other files', () => {
    project.write('repo/base/policies.yaml', policies());
    project.write(
      'repo/my overlay/kustomization.yaml',
      'resources: [../base]\npatches: [{ path: db.yaml }]\n',
    );
    project.write('repo/my overlay/db.yaml', stringify(networkPolicy('shop/db')));
    project.write('repo/chart/Chart.yaml', 'apiVersion: v2\nname: shop\n');
    project.write('repo/chart/values.yaml', 'spec: { replicas: 1 }\n');
    project.write('repo/chart/templates/pod.yaml', '{{- if .Values.on }}\nkind: Pod\n{{- end }}\n');
    project.write('repo/pod.yaml.j2', 'kind: Pod');
    project.write('repo/tsconfig.json', '{ // not JSON\n}');
    project.write('repo/istio.yaml', stringify(ISTIO));
    writeFileSync(project.path('repo/latin.yaml'), 'kind: Pod # caf\xe9', 'latin1');
    symlinkSync('..', project.path('repo/base/up'));
    const { status, stdout } = run('report', 'repo');
    expect(status).toBe(1);
    expect(leftOutOf(stdout).trim().split('\n')).toEqual([
      expect.stringMatching(/^repo\/chart\/Chart.yaml: .*helm template repo\/chart\/$/),
      expect.stringMatching(/^repo\/chart\/templates\/pod.yaml: .*template/),
      expect.stringMatching(/^repo\/latin.yaml: .*utf-8/),
      expect.stringMatching(/^repo\/my overlay\/db.yaml: .*patch/),
      expect.stringMatching(/kustomization.yaml: .*kubectl kustomize 'repo\/my overlay\/'$/),
      expect.stringMatching(/^repo\/pod.yaml.j2: .*template/),
      expect.stringMatching(/^repo\/istio.yaml: AuthorizationPolicy\/mesh\/all: /),
      expect.stringMatching(/^What the policies allow for any pod: AuthorizationPolicy\/mesh\/all: /),
    ]);
  });

  test('gives the exposure of policies alone, from standard input, in the namespace that is asked', () => {
    const input = policies().replaceAll(', namespace: shop', '');
    for (const paths of [['-'], []]) {
      const args = ['docs/examples/report/main.ts', '--namespace', 'lab', ...paths];
      const { status, stdout } = project.run('tsx', args, {}, input);
      expect(status).toBe(0);
      expect(stdout).toMatch(/^\|.*app=api.*app=db.*sql.*NetworkPolicy\/lab\/db/m);
    }
  });

  test('credits each port to the rule that allows it', () => {
    const ingress = [80, 81].map((port) => ({ ports: [{ port }] }));
    project.write('ports.json', stringify([pod('x/a'), pod('x/b'), networkPolicy('x/p', { ingress })]));
    expect(run('report', 'ports.json', '--from', 'x/a', '--to', 'x/b').stdout).toContain(
      [
        'to Pod/x/b',
        ...[0, 1].map(
          (rule) => `  on TCP 8${rule}, let in by NetworkPolicy/x/p spec.ingress[${rule}]\n    from Pod/x/a`,
        ),
      ].join('\n'),
    );
  });

  test('explains one port, also for a pod that is only described', () => {
    const { stdout } = run('report', CLUSTER, '--from', 'shop/app=web', '--to', 'shop/db', '--port', '5432');
    expect(stdout).toMatch(/to Pod\/shop\/db on TCP 5432 is denied/);
  });

  test('picks the only plugin whose policies are there, unless told otherwise', () => {
    const args = [CLUSTER, 'docs/examples/policy-test/egress.yaml', '--from', 'shop/api'];
    expect(run('report', ...args).stdout).toMatch(
      /^The plugin is taken to be cilium.*to pay.example.com\n.*let out by CiliumNetworkPolicy/s,
    );
    const { status, stdout } = run('report', ...args, '--plugin', 'none');
    expect(status).toBe(1);
    expect(leftOutOf(stdout)).toMatch(/egress.yaml: CiliumNetworkPolicy\/shop\/api-egress: .*cilium/);
  });

  test.each([['--nonsense'], ['--plugin=flannel'], ['--namespace=A B'], ['--to=shop/nobody'], ['--port=80']])(
    '%s is wrong usage',
    (option) => {
      expect(run('report', CLUSTER, option)).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining('Try --help'),
      });
    },
  );
});

test.each(['report', 'diff'])('the %s has --help', (example) => {
  expect(run(example, '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--plugin NAME'),
  });
});

describe('the diff', () => {
  const rowsOf = (text: string) =>
    text.split('\n').filter((line) => line.startsWith('| `') || line.startsWith('| pods'));

  beforeAll(() => {
    for (const side of ['before', 'after']) project.copy(`${CLUSTER}/pods.yaml`, `${side}/pods.yaml`);
    project.write('before/policies.yaml', policies());
    project.write('after/nested/policies.yml', policies().replace('port: sql', 'port: 5433'));
  });

  test('has what changes for any pod, and then the workloads', () => {
    const { status, stdout } = run('diff', 'before', 'after');
    expect(status).toBe(0);
    const [access, workloads] = stdout.split('### Workloads affected');
    expect(access).toMatch(/### Opened.*app=api.*app=db.*5433.*### Closed.*sql/s);
    expect(rowsOf(workloads)).toEqual([
      expect.stringMatching(/shop\/api.*shop\/db.*\| TCP 5433 \| TCP 5432 \|/),
    ]);
    expect(stdout).toMatch(/\n```mermaid\nflowchart[^`]*\n```\n$/);
  });

  test('can fail when access opens, through a policy or through a label', () => {
    project.copy(`${CLUSTER}/policies.yaml`, 'relabelled/policies.yaml');
    const pods = readFileSync(project.path(CLUSTER, 'pods.yaml'), 'utf8');
    project.write('relabelled/pods.yaml', pods.replace('app: web', 'app: api'));
    const statusOf = (after: string) => run('diff', '--fail-on-open', 'before', after).status;
    expect(['after', 'relabelled', 'before'].map(statusOf)).toEqual([3, 3, 0]);
  });

  test('says that nothing changes only if it read everything', () => {
    expect(run('diff', 'before', 'before').stdout).toContain('No connection changes');
    project.copy(`${CLUSTER}/policies.yaml`, 'mesh/policies.yaml');
    project.write('mesh/istio.json', stringify(ISTIO));
    const { status, stdout } = run('diff', 'before/policies.yaml', 'mesh');
    expect(status).toBe(1);
    expect(stdout).toMatch(/incomplete.*\n {4}mesh\/istio.json: AuthorizationPolicy/s);
    expect(stdout).not.toMatch(/No connection changes/);
  });

  test('fits a comment, however much changes', () => {
    const names = Array.from({ length: 300 }, (_, index) => `shop-${index}/web`);
    project.write('many/pods.json', stringify(names.map((name) => pod(name))));
    project.write('closed/all.json', stringify(names.flatMap((name) => [pod(name), networkPolicy(name)])));
    const { status, stdout } = run('diff', 'many', 'closed');
    expect({ status, fits: stdout.length <= 65_536 }).toEqual({ status: 0, fits: true });
    expect(stdout).toContain('### Workloads affected');
  });
});
