import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freshBuild, MANIFEST, ROOT } from '../support/build.js';
import { MODULES, SEPARATE_MODULES } from '../support/modules.js';
import { createPackedProject, type Project } from '../support/packed.js';
import { readText } from '../support/samples.js';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
});
afterAll(() => project.remove());

test('publint finds nothing', () => {
  const { status, stdout, stderr } = project.run('publint', ['run', freshBuild().tarball, '--strict']);
  expect(status, stdout + stderr).toBe(0);
});

test('the types resolve under every module resolution', () => {
  const { status, stdout, stderr } = project.run('attw', [freshBuild().tarball, '--no-definitely-typed']);
  expect(status, stdout + stderr).toBe(0);
  // attw also exits with 0 for a package that has no types at all.
  expect(stdout).toContain('No problems found');
});

test('the tarball holds the build, the licence and the README, and nothing else', () => {
  const files = execFileSync('tar', ['-tzf', freshBuild().tarball], { encoding: 'utf8' }).trim().split('\n');
  const rest = files.filter((file) => !/^package\/dist\/[\w-]+\.(c?js|d\.c?ts)$/.test(file));
  expect(rest.sort()).toEqual(['package/LICENSE', 'package/README.md', 'package/package.json']);
});

test('each module of src is an entry point, and the root has all but the separate ones', async () => {
  const folders = readdirSync(`${ROOT}/src`).filter((name) => !['index.ts', 'internal'].includes(name));
  expect(folders.sort()).toEqual([...MODULES].sort());
  expect(Object.keys(MANIFEST.exports)).toEqual([
    '.',
    ...MODULES.map((name) => `./${name}`),
    './package.json',
  ]);
  const namesOf = async (entry: string) => Object.keys(await import(`${ROOT}/src/${entry}/index.ts`));
  const joined = await Promise.all(MODULES.filter((name) => !SEPARATE_MODULES.includes(name)).map(namesOf));
  expect((await namesOf('.')).sort()).toEqual(joined.flat().sort());
});

test('the lock file names no host to download from, and the tools have exact versions', () => {
  const { packages } = JSON.parse(readText('package-lock.json'));
  expect(Object.keys(packages).filter((name) => 'resolved' in packages[name])).toEqual([]);
  const versions = Object.values<string>(MANIFEST.devDependencies);
  expect(versions.filter((version) => !/^\d+\.\d+\.\d+$/.test(version))).toEqual([]);
});
