import type { Project } from './packed.js';

/** A strict user's settings. */
const COMPILER_OPTIONS = {
  target: 'ES2022',
  module: 'NodeNext',
  lib: ['ES2023', 'DOM', 'DOM.Iterable'],
  types: ['node'],
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
  noEmit: true,
};

/** The compiler's errors for these folders of a project, each starting with its file. */
export function typeErrors(project: Project, include: readonly string[], options: object = {}): string[] {
  const compilerOptions = { ...COMPILER_OPTIONS, ...options };
  const config = project.write('tsconfig.check.json', JSON.stringify({ compilerOptions, include }));
  const { status, stdout, stderr } = project.run('tsc', ['--project', config, '--pretty', 'false']);
  return status === 0 ? [] : (stdout + stderr).trim().split(/\n(?=\S)/);
}
