// Plants imports in an empty copy of the layout, to see that `npm run lint` refuses just the forbidden ones.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MANIFEST, ROOT } from '../support/build.js';
import { importsOf, MODULES } from '../support/modules.js';
import { createProject, type Project } from '../support/packed.js';

const PACKAGES = ['yaml', 'ip-num', 'vitest', 'fast-deep-equal'];

const betweenModules = MODULES.flatMap((from) => [
  ...MODULES.filter((to) => to !== from).flatMap((to) => [
    { from, target: `../${to}/internal.js`, passes: importsOf(from).includes(to) },
    { from, target: `../${to}/index.js`, passes: false },
    { from, target: `../${to}/x.js`, passes: false },
  ]),
  ...PACKAGES.map((name) => ({ from, target: name, passes: importsOf(from).includes(`"${name}"`) })),
  { from, target: '../internal/read/x.js', passes: true },
  { from, target: '../index.js', passes: false },
  { from: 'internal/read', target: `../../${from}/internal.js`, passes: false },
]);

const plants = [
  ...betweenModules,
  { from: 'policy', target: './lint/x.js', passes: true },
  { from: 'policy/lint', target: '../model/x.js', passes: true },
  { from: 'policy/model', target: '../lint/x.js', passes: false },
  { from: 'policy/model', target: '../x.js', passes: false },
  { from: 'internal/data', target: '../read/x.js', passes: false },
  { from: '.', target: './yaml/index.js', passes: false },
  { from: '.', target: 'yaml', passes: false },
].map((plant, index) => ({ ...plant, file: `src/${plant.from}/plant-${index}.ts`.replace('/./', '/') }));

let project: Project;
let violations: { from: string; rule: { name: string } }[];

beforeAll(() => {
  project = createProject();
  project.copy('.dependency-cruiser.cjs');
  const files = MODULES.flatMap((name) => [`${name}/index`, `${name}/internal`, `${name}/x`]);
  for (const file of [...files, 'index', 'internal/read/x', 'policy/lint/x', 'policy/model/x']) {
    project.write(`src/${file}.ts`, 'export type X = 1;\n');
  }
  for (const name of PACKAGES) project.write(`node_modules/${name}/index.js`, '');
  for (const { file, target } of plants) project.write(file, `import type { X } from '${target}';\n`);
  project.write('src/labels/a.ts', "import './b.js';\n");
  project.write('src/labels/b.ts', "import './a.js';\n");
  const { stdout } = project.run(`${ROOT}/node_modules/.bin/depcruise`, ['src', '--output-type=json']);
  violations = JSON.parse(stdout).summary.violations;
});
afterAll(() => project.remove());

test('lint runs the check, and the check fails', () => {
  expect(MANIFEST.scripts.lint).toMatch(/ && depcruise src$/);
  expect(project.run(`${ROOT}/node_modules/.bin/depcruise`, ['src']).status).not.toBe(0);
});

test('it refuses each forbidden import, and no other', () => {
  const refused = violations.filter(({ rule }) => rule.name === 'not-in-allowed').map(({ from }) => from);
  expect(plants.filter(({ file, passes }) => refused.includes(file) === passes)).toEqual([]);
});

test('it refuses a cycle', () => {
  expect(violations).toContainEqual(
    expect.objectContaining({ from: 'src/labels/a.ts', rule: expect.objectContaining({ name: 'cycle' }) }),
  );
});
