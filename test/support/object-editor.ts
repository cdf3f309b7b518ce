import { objectMaker } from './random-objects.js';
import type { UpdateServer } from './update-server.js';

/** A function that makes one seeded random edit to a copy of an object of `start`'s kind. */
export function objectEditor(server: UpdateServer, start: any, seed: number) {
  const maker = objectMaker(server.api, seed);
  const schema = schemaOf(server, start);
  const samples = new Map<string, unknown[]>();
  for (const object of server.objects) maker.addSamples(object, schemaOf(server, object), samples);

  return (object: any) => {
    const { apiVersion, kind, metadata } = object;
    const result = JSON.parse(
      JSON.stringify({ ...maker.edit(object, schema, '', samples), apiVersion, kind }),
    );
    const { name, namespace, resourceVersion } = metadata;
    // A conversion webhook would make the server call out.
    if (kind === 'CustomResourceDefinition') delete result.spec?.conversion;
    // A default class would go into the pods of other trials.
    delete result.globalDefault;
    // Behind its closed gate, this makes the server drop the whole reference and fill it in anew.
    delete result.spec?.dataSourceRef?.namespace;
    return { ...result, metadata: { ...result.metadata, name, namespace, resourceVersion } };
  };
}

function schemaOf({ api, crds }: UpdateServer, { apiVersion, kind }: any) {
  const builtIn = api.kinds.find((known) => known.apiVersion === apiVersion && known.kind === kind);
  if (builtIn) return { $ref: builtIn.name };
  return crds.find((crd) => crd.spec.names.kind === kind).spec.versions[0].schema.openAPIV3Schema;
}
