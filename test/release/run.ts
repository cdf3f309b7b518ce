// Runs the release's tests of the public API, its examples and its type tests against today's package:
//
//     npm run test:release [-- PART_OF_A_FILE_NAME…]
//
// Each must pass, unless corrections.ts lists it. It needs only Node and the git history, so the release's
// suites for a cluster, a kernel, a browser and the shared cases are not run.
import { relative } from 'node:path';
import { startVitest, type TestModule } from 'vitest/node';
import { createPackedProject, type Project } from '../support/packed.js';
import { typeErrors } from '../support/typecheck.js';
import { checkOutRelease, entryPointsOf, RELEASE } from './checkout.js';
import { findSurprises, type Outcome } from './compare.js';
import { CORRECTIONS } from './corrections.js';

const INCLUDE = [
  'test/{core,defaults,gateway,inputs,ip,ip-num,labels,policy,span,testing,update,yaml}/*.test.ts',
  'test/package/{doc-comments,doc-samples,examples,extremes,types}.test.ts',
];
/** These test only inner functions. */
const EXCLUDE = ['test/ip/{parse,read-ip}.test.ts'];

const filters = process.argv.slice(2);
const project = createPackedProject();
try {
  checkOutRelease(project);
  const outcomes = await runTests(project);
  const corrections = CORRECTIONS.filter(
    ({ file }) => filters.length === 0 || filters.some((part) => file.includes(part)),
  );
  const surprises = [...findSurprises(outcomes, corrections), ...findLostExports(project)];
  for (const surprise of surprises) console.error(`${surprise}\n`);
  console.log(
    `${outcomes.length} tests of ${RELEASE}: ${corrections.length} corrected, ${surprises.length} unexpected.`,
  );
  process.exitCode = surprises.length === 0 ? 0 : 1;
} finally {
  project.remove();
}

async function runTests({ folder }: Project): Promise<Outcome[]> {
  const vitest = await startVitest('test', filters, {
    root: folder,
    config: false,
    watch: false,
    include: INCLUDE,
    exclude: EXCLUDE,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // One test loads a second copy of the package, which needs vitest to load it rather than Node.
    server: { deps: { inline: [/node_modules\/kube-primitives\//] } },
    // A reporter that prints nothing, since vitest's would show the corrected tests as failures.
    reporters: [{}],
  });
  await vitest.close();
  const unhandled = vitest.state
    .getUnhandledErrors()
    .map((error) => ({ file: 'vitest', test: '(outside any test)', failure: describe([error]) }));
  return [...vitest.state.getTestModules().flatMap((module) => outcomesOf(module, folder)), ...unhandled];
}

function outcomesOf(module: TestModule, folder: string): Outcome[] {
  const file = relative(folder, module.moduleId);
  const ofTests = [...module.children.allTests()].map((test) => {
    const { state, errors } = test.result();
    return {
      file,
      test: test.fullName,
      failure: state === 'passed' ? undefined : describe(errors ?? [state]),
    };
  });
  const errors = [module, ...module.children.allSuites()].flatMap((suite) => suite.errors());
  return errors.length === 0
    ? ofTests
    : [...ofTests, { file, test: '(outside any test)', failure: describe(errors) }];
}

function describe(errors: readonly any[]): string {
  return errors.map((error) => [error.message ?? error, error.diff].filter(Boolean).join('\n')).join('\n');
}

/** The redirected `index.ts` files compile just if every released name, types included, is still exported. */
function findLostExports(project: Project): string[] {
  return typeErrors(project, [...entryPointsOf(project).values()]);
}
