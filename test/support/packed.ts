import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { freshBuild, MANIFEST, ROOT } from './build.js';

export type Project = ReturnType<typeof createProject>;

/**
 * A new user's project in a temporary folder: an ES module package with the `npm pack` tarball of today's
 * source unpacked in its `node_modules`. Every other package of this checkout is linked there, so
 * client-node, vitest, tsx, esbuild and mermaid need no download, and nothing needs a network.
 */
export function createPackedProject(): Project {
  const { tarball } = freshBuild();
  const project = createProject();
  const installed = project.path('node_modules', MANIFEST.name);
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
  const programs = readdirSync(join(ROOT, 'node_modules/.bin')).map((name) => `.bin/${name}`);
  for (const name of [
    ...programs,
    ...Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.devDependencies }),
  ]) {
    const link = project.path('node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(installedPathOf(name), link);
  }
  return project;
}

/** Under `npm run test:toolchain`, the newer tools of test/toolchain take the place of the checkout's. */
function installedPathOf(name: string): string {
  const toolchain = process.env.KUBE_PRIMITIVES_TOOLCHAIN;
  const isNewer = toolchain && NEWER_TOOLS.includes(name);
  return join(isNewer ? toolchain : ROOT, 'node_modules', name);
}

const NEWER_TOOLS = [
  '@kubernetes/client-node',
  '@types/node',
  'typescript',
  '.bin/tsc',
  'vitest',
  '.bin/vitest',
];

/** An empty ES module package in a temporary folder. */
export function createProject() {
  const folder = mkdtempSync(join(tmpdir(), 'kube-primitives-user-'));
  const path = (...parts: string[]) => join(folder, ...parts);

  function write(name: string, text: string): string {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
    return path(name);
  }

  /** The path of a program of an installed package, such as `tsx`; any other name is left to the PATH. */
  function bin(name: string): string {
    const installed = path('node_modules/.bin', name);
    return existsSync(installed) ? installed : name;
  }

  write('package.json', JSON.stringify({ name: 'user', private: true, type: 'module' }));
  return {
    folder,
    path,
    bin,
    write,
    /** Copies a file or folder of the checkout, such as `docs/examples/diff`, and gives its new path. */
    copy(from: string, to: string = from): string {
      cpSync(join(ROOT, from), path(to), { recursive: true });
      return path(to);
    },
    /** Runs a program in the project to its end. A status other than 0 is the caller's to check. */
    run(program: string, args: readonly string[] = [], env: NodeJS.ProcessEnv = {}, input = '') {
      const { error, status, stdout, stderr } = spawnSync(bin(program), args, {
        cwd: folder,
        env: { ...userEnvironment(), ...env },
        input,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        timeout: 600_000,
      });
      if (error) throw error;
      return { status, stdout, stderr };
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** Our environment, without colours and without what tells a child that it runs inside our own vitest. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|FORCE_COLOR$|npm_(package|lifecycle|config_local_prefix))/.test(name),
  );
  return { ...Object.fromEntries(kept), NO_COLOR: '1' };
}
