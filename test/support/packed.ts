import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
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
  for (const name of ['.bin', ...Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.devDependencies })]) {
    const link = project.path('node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
  return project;
}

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
    /** Runs a program in the project to its end. A status other than 0 is the caller's to judge. */
    run(program: string, args: readonly string[] = [], env: NodeJS.ProcessEnv = {}) {
      const { error, status, stdout, stderr } = spawnSync(bin(program), args, {
        cwd: folder,
        env: { ...userEnvironment(), ...env },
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
