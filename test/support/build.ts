import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const CACHE = join(ROOT, '.cache/build');
const INPUTS = [
  'src',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsup.config.ts',
  'LICENSE',
  'README.md',
];

/**
 * The package as built and packed from today's source. Builds are kept under a hash of their inputs, so
 * suites share one and never see a stale one, and the checkout's own `dist` is neither read nor touched.
 */
export function freshBuild(): { tarball: string; dist: string } {
  const inputs = INPUTS.filter((name) => existsSync(join(ROOT, name)));
  const folder = join(CACHE, hashOf(inputs));
  if (!existsSync(folder)) build(inputs, folder);
  return { tarball: join(folder, `${MANIFEST.name}-${MANIFEST.version}.tgz`), dist: join(folder, 'dist') };
}

function build(inputs: readonly string[], folder: string): void {
  mkdirSync(CACHE, { recursive: true });
  for (const old of readdirSync(CACHE).map((name) => join(CACHE, name))) {
    if (Date.now() - statSync(old).mtimeMs > 3_600_000) rmSync(old, { recursive: true, force: true });
  }
  const scratch = mkdtempSync(join(CACHE, 'building-'));
  try {
    for (const name of inputs) cpSync(join(ROOT, name), join(scratch, name), { recursive: true });
    // `npm pack` builds, through `prepare`, with the tools that it finds in the checkout above.
    execFileSync('npm', ['pack', '--offline'], { cwd: scratch, stdio: 'pipe' });
    // Another suite may have finished the same build meanwhile.
    if (!existsSync(folder)) renameSync(scratch, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function hashOf(inputs: readonly string[]): string {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesUnder))
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex').slice(0, 16);
}

/** The files at or below a path of the checkout, as sorted paths from its root. */
export function filesUnder(path: string): string[] {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => (name === 'node_modules' ? [] : filesUnder(`${path}/${name}`)));
}
