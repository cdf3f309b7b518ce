import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as ipNum from 'ip-num';
import ts from 'typescript';
import * as vitest from 'vitest';
import { describe, expect, test } from 'vitest';
import { filesUnder, freshBuild, MANIFEST, ROOT } from '../support/build.js';
import { MODULES } from '../support/modules.js';
import {
  type Expectation,
  examplesOf,
  expectationAt,
  parseSample,
  readingsOf,
  replaceNodes,
} from '../support/samples.js';

test('every export, and every method of one, has a doc comment', () => {
  const entries = MODULES.map((name) => join(freshBuild().dist, `${name}.d.ts`));
  const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const exported = entries
    .flatMap((entry) =>
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!),
    )
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
  const methodsOf = ({ members, exports }: ts.Symbol) =>
    [...(members?.values() ?? []), ...(exports?.values() ?? [])].filter(
      ({ flags }) => flags & ts.SymbolFlags.Method,
    );
  const bare = exported.flatMap((symbol) =>
    [symbol, ...methodsOf(symbol)]
      .filter((each) => each.getDocumentationComment(checker).length === 0)
      .map((each) => (each === symbol ? symbol.name : `${symbol.name}.${each.name}`)),
  );
  expect(exported.map(({ name }) => name)).toContain('InvalidInputError');
  expect(bare).toEqual([]);
});

// An example sees the whole API, ip-num's and its own file's exports without importing them. The comment
// after an expression is compared with its value if it is JavaScript. If it starts with "throws", it must.
describe('@example', async () => {
  const api = Object.assign(
    {},
    ...(await Promise.all(MODULES.map((name) => import(`${ROOT}/src/${name}/index.ts`)))),
  );

  test.each(filesUnder('src').flatMap(examplesOf))('$where', async ({ file, code }) => {
    await runExample(code, { ...ipNum, ...(await import(join(ROOT, file))), ...api });
  });

  test.each(['1 + 1 // 3', '[1]\n// [2]', 'missing() // 1', '1 // throws'])(
    'the check itself refuses %j',
    async (code) => {
      await expect(runExample(code, {})).rejects.toThrow();
    },
  );
});

async function runExample(code: string, names: object): Promise<void> {
  const edits = parseSample(code)
    .statements.filter(ts.isExpressionStatement)
    .flatMap((statement) => {
      const said = expectationAt(code, statement.end);
      const call = `;await check(async () => (${statement.expression.getText()}), ${JSON.stringify(said)});`;
      return said ? [[statement, call] as const] : [];
    });
  const script = ts.transpile(replaceNodes(code, edits), {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
  });
  const load = (name: string) =>
    name.startsWith(MANIFEST.name)
      ? names
      : name === 'vitest'
        ? vitest
        : createRequire(import.meta.url)(name);
  const scope = { ...names, check, expect, require: load, exports: {}, console: { log: printedValue } };
  await new Function('scope', `with (scope) return (async () => {\n${script}\n})()`)(scope);
}

const printedValue = (value: unknown) => value;

async function check(evaluate: () => Promise<unknown>, said: Expectation): Promise<void> {
  if (/^throws\b/i.test(said.lines[0] ?? '')) return expect(evaluate()).rejects.toThrow();
  const actual = await evaluate();
  const [expected] = readingsOf(said)
    .flatMap(valuesOf)
    .map((value) => ({ value }));
  if (expected) expect(actual).toEqual(expected.value);
}

/** The value that a comment spells, or none if it is prose. */
function valuesOf(comment: string): unknown[] {
  try {
    return [new Function(`return (${comment}\n)`)()];
  } catch {
    return [];
  }
}
