// Each ```ts block of the manual is a program of its own. What a `console.log` prints is compared with the
// comment after it, whitespace aside. A block that imports vitest is a test file.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createPackedProject, type Project, userEnvironment } from '../support/packed.js';
import {
  blocksOf,
  type Expectation,
  expectationAt,
  pages,
  parseSample,
  readingsOf,
  replaceNodes,
} from '../support/samples.js';
import { typeErrors } from '../support/typecheck.js';

/** Runs before each sample: it gathers what each call prints, and allows no connection. */
const PRELUDE = `
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { format } from 'node:util';
const printed = {};
globalThis.logAs = (call) => (...values) => { printed[call] = (printed[call] ?? '') + format(...values) + '\\n'; };
Socket.prototype.connect = () => { throw new Error('a sample may not open a connection'); };
process.on('exit', () => writeSync(1, '\\n' + JSON.stringify(printed)));
`;

const samples = pages()
  .flatMap(blocksOf)
  .map((sample) => ({
    ...sample,
    name: sample.where.replace(/\W/g, '-'),
    isTest: /from 'vitest'/.test(sample.code),
  }));
const pathOf = ({ name, isTest }: (typeof samples)[number]) => `samples/${name}${isTest ? '.test' : ''}.ts`;

let project: Project;
beforeAll(() => {
  project = createPackedProject();
  project.write('prelude.js', PRELUDE);
  for (const sample of samples) project.write(pathOf(sample), sample.code);
});
afterAll(() => project.remove());

test('every sample compiles', () => {
  expect(samples.length).toBeGreaterThan(0);
  expect(typeErrors(project, ['samples'])).toEqual([]);
});

test.concurrent.for(samples.filter(({ isTest }) => !isTest))(
  '$where prints what it says',
  async ({ name, code }) => {
    expect(await mismatchesOf(name, code)).toEqual([]);
  },
);

test('the samples that are test files pass, and a planted one fails', () => {
  const planted = 'samples/planted.test.js';
  project.write(planted, "import { expect, test } from 'vitest';\ntest('planted', () => expect(1).toBe(2));");
  project.run('vitest', ['run', '--reporter=json', '--outputFile=vitest.json']);
  const { testResults } = JSON.parse(readFileSync(project.path('vitest.json'), 'utf8'));
  const failures = testResults.filter(({ status }: any) => status !== 'passed');
  expect(failures).toMatchObject([
    { name: expect.stringContaining(planted), assertionResults: [{ title: 'planted' }] },
  ]);
  expect(testResults).toHaveLength(samples.filter(({ isTest }) => isTest).length + 1);
});

describe('the check itself', () => {
  test.concurrent.for<[code: string, mismatches: number]>([
    ['console.log([1]); // [1]', 0],
    ['console.log(1); // 2', 1],
    ['console.log(1);\n// 2', 1],
    ['console.log(1); // 1\n// 2', 1],
    ['console.log(1); // 1\n// About the next line.\nconsole.log(2);', 0],
    ['for (const n of [1, 2]) {\n  console.log(n);\n}\n// 1\n// 2', 0],
    ['for (const n of [1, 2]) {\n  console.log(n);\n}\n// 1\n// 3', 1],
    ['if (Math.PI < 0) console.log(1); // 1', 1],
  ])('%j', async ([code, mismatches]) => {
    expect(await mismatchesOf(`check-${Buffer.from(code).toString('hex')}`, code)).toHaveLength(mismatches);
  });

  test('a sample that throws fails', async () => {
    await expect(mismatchesOf('check-throw', 'throw new Error("planted")')).rejects.toThrow('planted');
  });
});

async function mismatchesOf(name: string, code: string) {
  const expectations = new Map<number, Expectation>();
  const edits = findLogCalls(parseSample(code)).flatMap((call) => {
    const found = findExpectation(call, code);
    if (!found) return [];
    expectations.set(found.offset, found.expectation);
    return [[call.expression, `logAs(${found.offset})`] as const];
  });
  const file = project.write(
    `run/${name}.js`,
    transformSync(replaceNodes(code, edits), { loader: 'ts' }).code,
  );
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', './prelude.js', file], {
    cwd: project.folder,
    env: userEnvironment(),
    timeout: 60_000,
  });
  const printed = JSON.parse(stdout.slice(stdout.lastIndexOf('\n')));
  const squeeze = (text = '') => text.replace(/\s/g, '');
  return [...expectations]
    .filter(([call, said]) => !readingsOf(said).map(squeeze).includes(squeeze(printed[call])))
    .map(([call, said]) => ({ said: said.lines.join('\n'), printed: printed[call] }));
}

function findLogCalls(node: ts.Node, calls: ts.CallExpression[] = []): ts.CallExpression[] {
  if (ts.isCallExpression(node) && node.expression.getText() === 'console.log') calls.push(node);
  ts.forEachChild(node, (child) => void findLogCalls(child, calls));
  return calls;
}

/** The comment after the call's statement, or after the loop or callback that holds it. */
function findExpectation(call: ts.Node, code: string) {
  for (let node = call.parent; !ts.isSourceFile(node); node = node.parent) {
    const expectation = ts.isStatement(node) ? expectationAt(code, node.end) : undefined;
    if (expectation) return { offset: node.end, expectation };
  }
  return undefined;
}
