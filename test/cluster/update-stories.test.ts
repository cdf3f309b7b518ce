import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { yamlCase } from '../support/apply-cases.js';
import { fixture } from '../support/fixtures.js';
import { edited } from '../support/pointers.js';
import { accepted, startUpdateServer, type UpdateServer } from '../support/update-server.js';
import { playStory } from '../support/update-stories.js';

const shared = yamlCase('apply/stories.yaml');
const reports = yamlCase('reports/cases.yaml');

let server: UpdateServer;
beforeAll(async () => {
  server = await startUpdateServer();
  const pools = shared.crds.find(({ spec }: any) => spec.names.kind === 'Pool');
  const basins = edited(pools, {
    set: { '/metadata/name': 'basins.apply.example.com', '/spec/names': { kind: 'Basin', plural: 'basins' } },
  });
  const crds = [...shared.crds, ...reports.crds, basins];
  for (const object of [...shared.setup, ...reports.setup, ...crds]) await server.reconcile(object);
  server.crds.push(...crds);
});
afterAll(() => server?.stop());

describe('the shared stories', () => {
  test.each<any>(shared.stories)('$name', (story) => playStory(server, story));
});

describe('the shared bug reports', () => {
  test.each<any>(reports.update)(
    '$id',
    ({ edits = [], change, expect: action, keeps, absent, after, ...story }) => {
      const writes = edits.map((edit: any) => ({ ...edit, via: edit.subresource }));
      const labelled =
        action === 'none'
          ? [{ change: { set: { '/metadata/labels/a': 'b' } }, expect: 'update', keeps }]
          : [];
      return playStory(server, {
        ...story,
        steps: [...writes, { change, expect: action, keeps, absent, after }, ...labelled],
      });
    },
  );
});

describe('our own stories', () => {
  test.each<any>(fixture('update/stories.yaml').stories)('$name', (story) => {
    // Without the gate the server drops the field, and only a token can show that inside an atomic value.
    return playStory(server, { ...story, token: story.token ?? server.minor < (story.since ?? 0) });
  });
});

test('applyDefaults prunes and defaults by the storage version too', async () => {
  const pool = {
    apiVersion: 'apply.example.com/v2',
    kind: 'Pool',
    metadata: { name: 'a' },
    spec: { new: 'a', old: 'b' },
  };
  const { spec } = accepted(await server.create(pool, '?dryRun=All'));
  expect([applyDefaults(pool, { crds: server.crds }).spec, spec]).toEqual([spec, { size: 1, tier: 'low' }]);
});
