// The two ways in that the README gives, with a real `npm install` outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { freshBuild, MANIFEST, ROOT } from '../support/build.js';
import { ENTRY_POINTS } from '../support/modules.js';
import { createProject, type Project } from '../support/packed.js';
import { readText } from '../support/samples.js';

test.each([
  ['the tarball', () => freshBuild().tarball],
  ['a git URL', gitUrlOfWorkingTree],
])(
  'installed from %s, every entry point works through import and require, and the report runs',
  { timeout: 900_000 },
  (_from, locate) => {
    const project = temporaryProject();
    succeed(project, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', locate()]);
    const installed = readdirSync(project.path('node_modules')).filter((name) => !name.startsWith('.'));
    expect(installed.sort()).toEqual([MANIFEST.name, ...Object.keys(MANIFEST.dependencies)].sort());

    project.write('use.cjs', readText('test/package/use-entry-points.cjs'));
    project.write('import.mjs', "import use from './use.cjs';\nawait use((name) => import(name));");
    project.write('require.cjs', "require('./use.cjs')(require);");
    // Without the flag, recent versions of Node would let `require` fall back on the ES modules.
    const flags = [...process.allowedNodeEnvironmentFlags].filter(
      (flag) => flag === '--no-experimental-require-module',
    );
    for (const script of ['import.mjs', 'require.cjs']) {
      expect(
        succeed(project, process.execPath, [...flags, script])
          .trim()
          .split('\n'),
      ).toEqual(ENTRY_POINTS);
    }

    project.copy('docs/examples', 'examples');
    const report = succeed(project, join(ROOT, 'node_modules/.bin/tsx'), ['examples/report/main.ts']);
    expect(report).toContain('let in by NetworkPolicy/shop/db');
  },
);

/** A repository of what a commit would hold now, so that changes not yet committed are tested too. */
function gitUrlOfWorkingTree(): string {
  const repository = temporaryProject();
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = execFileSync('git', list, { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) repository.copy(file);
  succeed(repository, 'git', ['init', '--quiet']);
  succeed(repository, 'git', ['add', '--all']);
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  succeed(repository, 'git', [...author, 'commit', '--quiet', '--message=Snapshot']);
  return `git+${pathToFileURL(repository.folder)}`;
}

function temporaryProject(): Project {
  const project = createProject();
  onTestFinished(project.remove);
  return project;
}

function succeed(project: Project, program: string, args: readonly string[]): string {
  const { status, stdout, stderr } = project.run(program, args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}
