import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const folder = resolve(
  process.env.KUBE_PRIMITIVES_CASES ?? resolve(import.meta.dirname, '../../../shared/cases'),
);

/** The path of a third-party case. A missing one fails the test. */
export function casePath(name: string): string {
  const path = resolve(folder, name);
  if (!existsSync(path))
    throw new Error(`${path} is missing: set KUBE_PRIMITIVES_CASES to the folder of cases`);
  return path;
}

export function readCase(name: string): string {
  return readFileSync(casePath(name), 'utf8');
}
