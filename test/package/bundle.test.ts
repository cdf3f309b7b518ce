// dist has no trace of source files, so what a bundle holds is told by the names that it declares.
import { build } from 'esbuild';
import ts from 'typescript';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { filesUnder, MANIFEST, ROOT } from '../support/build.js';
import { ENTRY_POINTS, importsOf, MODULES, SEPARATE_MODULES } from '../support/modules.js';
import { createPackedProject, type Project } from '../support/packed.js';
import { parseSample, readText } from '../support/samples.js';

const declarations = filesUnder('src').flatMap((file) =>
  declaredNames(readText(file)).map((name) => ({ name, folder: file.split('/')[1] ?? '' })),
);

const functions = await Promise.all(
  MODULES.map(async (module) =>
    Object.keys(await import(`${ROOT}/src/${module}/index.ts`)).map((name) => ({ module, name })),
  ),
);

let project: Project;
beforeAll(() => {
  project = createPackedProject();
});
afterAll(() => project.remove());

test.each(functions.flat())(
  '$name bundles only $module and what that may import',
  async ({ module, name }) => {
    const entry = SEPARATE_MODULES.includes(module) ? `${MANIFEST.name}/${module}` : MANIFEST.name;
    const { code, packages } = await bundle(`export { ${name} } from '${entry}';`, 'packages apart');
    const allowed = reachableFrom(module);
    const names = declaredNames(code);
    expect(names).toContain(withoutSuffix(name));
    const foreign = names.flatMap((declared) => {
      const homes = declarations.filter((each) => each.name === declared).map(({ folder }) => folder);
      return homes.length === 0 || homes.some((home) => allowed.has(home))
        ? []
        : [`${homes[0]}: ${declared}`];
    });
    expect([...foreign, ...packages.filter((used) => !allowed.has(`"${used}"`))]).toEqual([]);
  },
);

test.each(ENTRY_POINTS)('%s bundles for a browser', async (entry) => {
  expect((await bundle(`export * from '${entry}';`, 'whole')).packages).toEqual([]);
});

async function bundle(contents: string, mode: 'whole' | 'packages apart') {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: project.folder },
    bundle: true,
    format: 'esm',
    platform: 'browser',
    external: mode === 'whole' ? [] : Object.keys(MANIFEST.dependencies),
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  const packages = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  return { code: outputFiles[0]?.text ?? '', packages };
}

function reachableFrom(module: string): Set<string> {
  const reached = new Set([module]);
  for (const each of reached) for (const next of importsOf(each)) reached.add(next);
  return reached;
}

/** The names that code declares at its top level. */
function declaredNames(code: string): string[] {
  return parseSample(code)
    .statements.flatMap((statement): (ts.Node | undefined)[] => {
      if (ts.isVariableStatement(statement))
        return statement.declarationList.declarations.map(({ name }) => name);
      return ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement) ? [statement.name] : [];
    })
    .flatMap((name) => (name ? [withoutSuffix(name.getText())] : []));
}

/** A bundler tells equal names apart by a number. */
function withoutSuffix(name: string): string {
  return name.replace(/^_|\$?\d+$/g, '');
}
