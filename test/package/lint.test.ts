import { afterAll, beforeAll, expect, test } from 'vitest';
import { MANIFEST, ROOT } from '../support/build.js';
import { createProject, type Project } from '../support/packed.js';

const IMPURE = [
  "export { readFileSync } from 'node:fs';",
  "import { join } from 'path';\nexport const x = join;",
  "export const x = () => import('./other.js');",
  'export const x = () => Date.now();',
  'export const x = Date.now;',
  'export const x = () => new Date();',
  'export const x = () => Date();',
  'export const x = () => Math.random();',
  'export const x = () => crypto.randomUUID();',
  'export const x = () => performance.now();',
  'export const x = () => process.env;',
  'export const x = () => globalThis;',
  "export const x = () => console.log('');",
  'export const x = () => setTimeout(x);',
  "export const x = (a: string) => a.localeCompare('b');",
  "export const x = (a?: string) => a?.localeCompare('b');",
  'export const x = (a: string) => a.toLocaleLowerCase();',
  'export const x = (a: Date) => a.getHours();',
  'let count = 0;\nexport const x = () => count++;',
  '/** Calls so far. */\nlet count = 0;\nexport const x = () => count++;',
  'export let count = 0;\nexport const x = () => count++;',
  'var count = 0;\nexport const x = () => count++;',
];

const PURE = [
  'export const x = (time: number) => new Date(time).getUTCHours() + Date.UTC(2000, 0);',
  'export const x = (a: number) => Math.round(a);',
  'export function x(): () => number {\n  let count = 0;\n  return () => count++;\n}',
];

const plants = [
  ...IMPURE.map((code) => ({ folder: 'src/ip', code, passes: false })),
  ...PURE.map((code) => ({ folder: 'src/ip', code, passes: true })),
  { folder: 'test/ip', code: "import { test } from 'vitest';\n\ntest.skip('x', () => {});", passes: false },
  { folder: 'test/ip', code: 'export const x = () => Date.now();', passes: true },
  { folder: 'docs/examples', code: 'export const x: any = 1;', passes: false },
  { folder: 'docs/examples', code: 'console.log(Date.now());', passes: true },
].map((plant, index) => ({ ...plant, file: `${plant.folder}/plant-${index}.ts` }));

let project: Project;
let status: number | null;
let rejected: Set<string>;

beforeAll(() => {
  project = createProject();
  for (const file of ['biome.json', 'purity.grit', '.gitignore']) project.copy(file);
  for (const { file, code } of plants) project.write(file, `${code}\n`);
  // Formatted first, so that a plant can fail only for what it does.
  const biome = `${ROOT}/node_modules/.bin/biome`;
  project.run(biome, ['check', '--write', '--linter-enabled=false', '.']);
  const [, ...args] = MANIFEST.scripts.lint.split(' && ')[0].split(' ');
  const run = project.run(biome, [...args, '--reporter=github', '--max-diagnostics=none']);
  status = run.status;
  const findings = run.stdout.matchAll(/^::(?:error|warning) title=(?:lint|plugin)[^,]*,file=([^,]+)/gm);
  rejected = new Set([...findings].map(([, file = '']) => file.replace(`${project.folder}/`, '')));
});
afterAll(() => project.remove());

test('lint fails', () => expect(status).toBe(1));

test('lint rejects each impure line, and nothing else', () => {
  expect(plants.filter(({ file, passes }) => rejected.has(file) === passes)).toEqual([]);
});
