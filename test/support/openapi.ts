import type { ApiServer } from './api-server.js';

export interface WritableKind {
  apiVersion: string;
  kind: string;
  /** The name of its schema. */
  name: string;
  /** False for a kind that is only ever created, such as a review. */
  isStored: boolean;
}

export interface OpenApi {
  schemas: Record<string, any>;
  kinds: WritableKind[];
}

/** The built-in kinds that a server lets us create, and their schemas. Call it before any CRD is installed. */
export async function readOpenApi(server: ApiServer): Promise<OpenApi> {
  const get = async (path: string) => {
    const { body } = await server.send('GET', path);
    return typeof body === 'string' ? JSON.parse(body) : body;
  };
  const api: OpenApi = { schemas: {}, kinds: [] };
  const { groups } = await get('/apis');
  const apiVersions = [
    'v1',
    ...groups.flatMap((group: any) => group.versions.map((v: any) => v.groupVersion)),
  ];
  for (const apiVersion of apiVersions.sort()) {
    const path = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { schemas } = (await get(`/openapi/v3${path}`)).components;
    Object.assign(api.schemas, schemas);
    for (const { name: resource, kind, verbs } of (await get(path)).resources) {
      if (resource.includes('/') || !verbs.includes('create')) continue;
      const isThisKind = (named: any) =>
        named.kind === kind && [named.group, named.version].filter(Boolean).join('/') === apiVersion;
      const name = Object.keys(schemas).find((key) =>
        schemas[key]['x-kubernetes-group-version-kind']?.some(isThisKind),
      )!;
      api.kinds.push({ apiVersion, kind, name, isStored: verbs.includes('update') });
    }
  }
  return api;
}

/** The name of the schema that a property refers to. */
export function referenceOf(property: any): string | undefined {
  return (property.$ref ?? property.allOf?.[0].$ref)?.split('/').pop();
}

/** The shape table's names for the types that write their own JSON. */
const SPECIAL_TYPES: Record<string, string> = {
  Quantity: 'Quantity',
  IntOrString: 'IntOrString',
  Time: 'Time',
  MicroTime: 'MicroTime',
  RawExtension: 'JSON',
  JSON: 'JSON',
  FieldsV1: 'JSON',
  JSONSchemaPropsOrArray: 'SchemaOr',
  JSONSchemaPropsOrBool: 'SchemaOr',
  JSONSchemaPropsOrStringArray: 'SchemaOr',
};

/** A property in the shape table's notation, less what OpenAPI does not say: `*` and `!`. */
export function notationOf(property: any, nameStruct: (schemaName: string) => string): string {
  const reference = referenceOf(property);
  if (reference) return SPECIAL_TYPES[reference.split('.').pop()!] ?? nameStruct(reference);
  if (property.type === 'array') {
    const keys = { map: property['x-kubernetes-list-map-keys'], set: '=' }[
      property['x-kubernetes-list-type'] as string
    ];
    return `[${keys ?? ''}]${notationOf(property.items, nameStruct)}`;
  }
  if (property.additionalProperties) {
    const atomic = property['x-kubernetes-map-type'] === 'atomic' ? '@' : '';
    return `{${atomic}}${notationOf(property.additionalProperties, nameStruct)}`;
  }
  if (property.type === 'string') return property.format === 'byte' ? 'Bytes' : 's';
  return { boolean: 'b', number: 'f' }[property.type as string] ?? (property.format === 'int64' ? 'l' : 'i');
}
