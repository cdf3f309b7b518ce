import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RELEASE } from '../release/checkout.js';
import { ROOT } from './build.js';

/** The module `update` of the release, from the git history. */
export async function importReleasedUpdate(): Promise<any> {
  const folder = mkdtempSync(join(tmpdir(), 'kube-primitives-'));
  try {
    const input = execFileSync('git', ['archive', RELEASE, 'src'], { cwd: ROOT, maxBuffer: 2 ** 26 });
    execFileSync('tar', ['-x', '-C', folder], { input });
    return await import(join(folder, 'src/update/index.ts'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
