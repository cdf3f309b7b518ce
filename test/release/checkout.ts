import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { freshBuild, MANIFEST, ROOT } from '../support/build.js';
import type { Project } from '../support/packed.js';

/** Version 0.1.0. */
export const RELEASE = '8fe54e5';

/** Puts the release's files into a project that has today's package, and points its tests at that package. */
export function checkOutRelease(project: Project): void {
  if (spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: ROOT }).status !== 0) {
    throw new Error(`Commit ${RELEASE} is not in this clone. If it is shallow, run: git fetch --unshallow`);
  }
  const archive = project.path('release.tar');
  const paths = ['src', 'test', 'docs', 'README.md', 'CHANGELOG.md'];
  execFileSync('git', ['archive', `--output=${archive}`, RELEASE, ...paths], { cwd: ROOT });
  execFileSync('tar', ['-xf', archive, '-C', project.folder]);
  redirectEntryPoints(project);
  redirectBuild(project);
}

/** The release's `index.ts` files, by the name that users import. */
export function entryPointsOf(project: Project): Map<string, string> {
  const modules = readdirSync(project.path('src')).filter((name) => !['index.ts', 'internal'].includes(name));
  return new Map([
    [MANIFEST.name, 'src/index.ts'],
    ...modules.map((name) => [`${MANIFEST.name}/${name}`, `src/${name}/index.ts`] as const),
  ]);
}

/**
 * The tests import the API from `src/MODULE/index.ts`. Each of those files keeps its list of names, and takes
 * them from today's package. The rest of `src` stays, since a few test files also import an inner function.
 */
function redirectEntryPoints(project: Project): void {
  const root: string[] = [];
  for (const [name, file] of entryPointsOf(project)) {
    if (name === MANIFEST.name) continue;
    const text = readFileSync(project.path(file), 'utf8');
    const from = (source: string) => text.replace(/from '\.[^']*'/g, `from '${source}'`);
    project.write(file, from(name));
    const inRoot = readFileSync(project.path('src/index.ts'), 'utf8').includes(file.replace(/^src|ts$/g, ''));
    if (inRoot) root.push(from(MANIFEST.name));
  }
  project.write('src/index.ts', root.join(''));
}

/** The tests of examples and types install whatever `freshBuild` gives them, so it must give today's build. */
function redirectBuild(project: Project): void {
  const file = 'test/support/build.ts';
  const text = readFileSync(project.path(file), 'utf8')
    .replace('export function freshBuild(', 'function buildRelease(')
    .replace(/export const MANIFEST = .*/, () => `export const MANIFEST = ${manifestOfRelease()};`);
  project.write(file, `${text}\nexport const freshBuild = () => (${JSON.stringify(freshBuild())});\n`);
}

function manifestOfRelease(): string {
  return execFileSync('git', ['show', `${RELEASE}:package.json`], { cwd: ROOT, encoding: 'utf8' });
}
