// Runs the tests of what users do again, with the newest tools: the packages of this folder, on the Node that
// runs this script. It needs the npm registry, and what `npm run test:cluster` needs.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../support/build.js';

const LEAST_NODE = 24;

if (Number.parseInt(process.versions.node, 10) < LEAST_NODE) {
  throw new Error(
    `this suite needs Node ${LEAST_NODE} or later first on the PATH; this is ${process.version}`,
  );
}
execFileSync('npm', ['ci', '--prefer-offline', '--no-audit', '--no-fund'], {
  cwd: import.meta.dirname,
  stdio: 'inherit',
});

const env = { ...process.env, KUBE_PRIMITIVES_TOOLCHAIN: import.meta.dirname };
const vitest = [join(ROOT, 'node_modules/.bin/vitest'), 'run'];
const run = ([program = '', ...args]: string[]) =>
  execFileSync(program, args, { cwd: ROOT, env, stdio: 'inherit' });

run([
  ...vitest,
  '--project=package',
  ...['install', 'types', 'policy-test'].map((name) => `test/package/${name}.test.ts`),
]);
// With only loopback, the API server and the controller can reach nothing but each other.
const onLoopback = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
run([...onLoopback, ...vitest, '--project=cluster', 'test/cluster/controller.test.ts']);
