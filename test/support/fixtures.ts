import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'yaml';

export function fixtureText(name: string): string {
  return readFileSync(resolve(import.meta.dirname, '../fixtures', name), 'utf8');
}

/** One of the project's own case files in `test/fixtures`: JSON, or a single YAML document. */
export function fixture(name: string): any {
  const text = fixtureText(name);
  return name.endsWith('.json') ? JSON.parse(text) : parse(text, { merge: true, maxAliasCount: -1 });
}
