import { afterAll, beforeAll, expect, test } from 'vitest';
import { KIND_TABLE, STRUCT_TABLE } from '../../src/defaults/shape-table.js';
import { readRows } from '../../src/defaults/shapes.js';
import { type ApiServer, startApiServer } from '../support/api-server.js';
import { fixture } from '../support/fixtures.js';
import { notationOf, type OpenApi, readOpenApi } from '../support/openapi.js';

let server: ApiServer;
let api: OpenApi;
beforeAll(async () => {
  server = await startApiServer();
  api = await readOpenApi(server);
});
afterAll(() => server?.stop());

/** What the server has and the tables lack, or have with another type. */
function gapsIn(kindTable: string, structTable: string): string[] {
  const structs = new Map(readRows(structTable).map(([name, ...fields]) => [name!.replace('@', ''), fields]));
  const gaps = new Set<string>();
  const seen = new Set<string>();

  function compare(schemaName: string, struct: string, isKind = false) {
    if (seen.has(`${schemaName} ${struct}`)) return;
    seen.add(`${schemaName} ${struct}`);
    for (const [field, property] of Object.entries(api.schemas[schemaName].properties ?? {})) {
      const entry = structs.get(struct)?.find((word) => word.startsWith(`${field}:`));
      const ours = entry
        ?.slice(field.length + 1)
        .replace(/^\*|!$/g, '')
        .replace(/\}Resource$/, '}Quantity');
      if (ours === undefined) gaps.add(`${struct}.${field} is missing`);
      if (ours === undefined || (isKind && field === 'status')) continue;
      const inner = /\w+$/.exec(ours)![0];
      const theirs = notationOf(property, (name) => {
        compare(name, inner);
        return inner;
      });
      if (theirs !== ours) gaps.add(`${struct}.${field} is ${theirs}, not ${ours}`);
    }
  }

  for (const { apiVersion, kind, name } of api.kinds) {
    const row = readRows(kindTable).find(([first]) => first === apiVersion);
    const struct = row
      ?.find((word) => word.split(':')[0] === kind)
      ?.split(':')
      .at(-1);
    if (struct) compare(name, struct, true);
    else gaps.add(`${apiVersion} ${kind} is missing`);
  }
  return [...gaps];
}

test('the tables have every writable kind and field; test/tools/renew-shapes.ts adds what they lack', () => {
  expect(gapsIn(KIND_TABLE, STRUCT_TABLE)).toEqual([]);
});

test('a kind or field that the tables lacked would show', () => {
  const structs = STRUCT_TABLE.replace(' hostPID:b', '').replace('hostIPC:b', 'hostIPC:s');
  expect(gapsIn(KIND_TABLE.replace(' CronJob', ''), structs).sort()).toEqual([
    'PodSpec.hostIPC is b, not s',
    'PodSpec.hostPID is missing',
    'batch/v1 CronJob is missing',
  ]);
});

test('every stored kind has an object in objects.yaml, except APIService, which would call out', () => {
  const { objects } = fixture('update/objects.yaml');
  const untried = api.kinds.filter(
    ({ apiVersion, kind, isStored }) =>
      isStored && !objects.some((object: any) => object.apiVersion === apiVersion && object.kind === kind),
  );
  expect(untried.map(({ kind }) => kind)).toEqual(['APIService']);
});
