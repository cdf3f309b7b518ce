import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Check, runHistory } from '../support/apply-histories.js';
import { applicable } from '../support/apply-server.js';
import { inParallel } from '../support/in-parallel.js';
import { startUpdateServer, type UpdateServer } from '../support/update-server.js';

/** Other seeds find other histories: `APPLY_SEED=1000 npm run test:cluster -- apply`. */
const FIRST_SEED = Number(process.env.APPLY_SEED ?? 0);

let server: UpdateServer;
beforeAll(async () => {
  server = await startUpdateServer();
});
afterAll(() => server?.stop());

test("in seeded histories with three managers, planApply equals the server's dry run, and a patch the PUT", async () => {
  const shared = await server.addSharedManifests();
  // To edit a definition would disturb other histories. This server lacks OpenShift's defaults.
  const untouched = ['CustomResourceDefinition', 'SecurityContextConstraints'];
  // 1.30 drops these from inside an atomic list, where only a token can show it. docs/update-apply.md says so.
  const withoutLabelKeys = (object: any) =>
    JSON.parse(JSON.stringify(object), (key, value) =>
      server.minor <= 30 && /matchLabelKeys$/.test(key) ? undefined : value,
    );
  const starts = [
    ...server.objects.map(applicable).map(withoutLabelKeys),
    ...shared.filter(({ kind }) => !untouched.includes(kind)),
  ];
  const checks: Check[] = [];
  const errors: string[] = [];
  await inParallel(starts, async (start, index) => {
    const name = `${start.kind}/${start.metadata.name}`;
    const found = await runHistory(server, start, FIRST_SEED + index, 9).catch((error) => [
      { outcome: 'error', conflicts: 0, errors: [error.stack] },
    ]);
    checks.push(...found);
    errors.push(...found.flatMap((check) => check.errors.map((error) => `${name}: ${error}`)));
  });

  const count = (outcome: string) => checks.filter((check) => check.outcome === outcome).length;
  const counts = Object.fromEntries(
    ['none', 'owners', 'content', 'immutable', 'invalid', 'patch'].map((name) => [name, count(name)]),
  );
  const conflicting = checks.filter(({ conflicts }) => conflicts > 0).length;
  console.log('plans checked against the server:', { ...counts, conflicting });
  expect(errors).toEqual([]);
  expect(count('none') + count('owners') + count('content') + count('immutable')).toBeGreaterThan(1000);
  for (const total of [count('none'), count('owners'), count('content'), count('patch'), conflicting]) {
    expect(total).toBeGreaterThan(100);
  }
});
