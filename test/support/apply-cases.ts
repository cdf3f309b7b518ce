import { parse } from 'yaml';
import { readCase } from './shared-cases.js';

/** A shared case file, with its merge keys and aliases expanded. */
export function yamlCase(name: string): any {
  return JSON.parse(JSON.stringify(parse(readCase(name), { merge: true, maxAliasCount: -1 })));
}

/** A plan in the words of the recorded cases. */
export function outcomeOf({ action, changes }: { action: string; changes: readonly unknown[] }): string {
  if (action === 'update') return changes.length > 0 ? 'content' : 'owners';
  return action === 'recreate' ? 'immutable' : action;
}

/** A definition of the kind `Thing` with this schema for its spec. */
export function thingDefinition(spec: object): any {
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', ...spec } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'things.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Thing', plural: 'things' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

export function thing(spec: object): any {
  return { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' }, spec };
}
