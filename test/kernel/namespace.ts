import { spawnSync } from 'node:child_process';
import { mkdtempSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Runs shell commands, beside the given files, in a network namespace that is made for them and ends with
 * them. So however the suite was started, even as root, it cannot touch the sets of any other namespace.
 * Throws if a command fails.
 */
export function inFreshNamespace(commands: string[], files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'kube-primitives-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const guard = `test "$(readlink /proc/self/ns/net)" != '${readlinkSync('/proc/self/ns/net')}'`;
    const run = spawnSync('unshare', ['--net', 'sh', '-ec', [guard, ...commands].join('\n')], {
      cwd: folder,
      env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (run.status === 0) return run;
    const needs = 'This suite needs ipset, nft and a namespace of its own: run `npm run test:kernel`.';
    throw new Error(`${run.error ?? run.stderr.slice(-2000)}\n${needs}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
