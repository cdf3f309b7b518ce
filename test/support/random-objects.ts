import { seededRandom } from '../bench/measure.js';
import { notationOf, type OpenApi, referenceOf, type WritableKind } from './openapi.js';

export type Random = (bound: number) => number;

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[random(choices.length)]!;
}

const DIGEST = `sha256:${'ab'.repeat(32)}`;

export const IMAGES = [
  ...[
    'app',
    'app:1',
    'app:latest',
    `app@${DIGEST}`,
    `app:latest@${DIGEST}`,
    `app:1@${DIGEST}`,
    'app:latest@md5:1',
  ],
  ...['host:5000/app', 'host:5000/app:latest', 'Host/app', 'host/App', 'App', '[::1]:5000/app', 'a_b.c/app'],
  ...['$IMAGE', 'a__b', 'a___b', 'a--b', 'a..b', 'app:', ':latest', 'a//b', 'ab'.repeat(32), 'a'.repeat(230)],
  ...['a'.repeat(250), `h.io/${'a'.repeat(256)}`, 'localhost/app', ' app', 'docker.io/app', 'host:x/app'],
];

/** Quantities in every family and many odd spellings. */
export function randomQuantity(random: Random): string | number {
  if (random(10) === 0) return pick(random, [0, 1, 0.5, 1000, 1024, 1e21, 1e-7]);
  const whole = pick(random, [
    '',
    '0',
    '1',
    '01',
    '8',
    '12',
    '999',
    '1000',
    '1024',
    '2048',
    '1234567',
    '1000000',
  ]);
  const fraction = pick(random, ['', '', '', '.', '.0', '.5', '.25', '.250', '.001', '.0001', '.9999999999']);
  const suffix = pick(random, [
    '',
    '',
    'n',
    'u',
    'm',
    'k',
    'M',
    'G',
    'T',
    'Ki',
    'Mi',
    'Gi',
    'Ti',
    'Ei',
    'e3',
    'E-2',
    'e+6',
  ]);
  return pick(random, ['', '', '', '', '+', '-']) + (whole + fraction || '7') + suffix;
}

/** Words on which a default depends, by the field that holds them. */
const WORDS: Record<string, readonly string[]> = {
  image: IMAGES,
  reference: IMAGES,
  type: [
    'RollingUpdate',
    'Recreate',
    'OnDelete',
    'ClusterIP',
    'NodePort',
    'LoadBalancer',
    'ExternalName',
    'Container',
  ],
  kind: ['User', 'Group', 'ServiceAccount', 'PersistentVolumeClaim', 'VolumeSnapshot'],
  sessionAffinity: ['None', 'ClientIP'],
  restartPolicy: ['Always', 'Never'],
  allocationMode: ['All', 'ExactCount'],
};

const SCALARS: Record<string, (random: Random, field: string) => unknown> = {
  s: (random, field) => (random(4) === 0 ? '' : pick(random, WORDS[field] ?? ['a', 'b', 'web'])),
  b: (random) => random(2) === 0,
  i: (random) => pick(random, [0, 0, 1, 2, 80]),
  l: (random) => pick(random, [0, 0, 1, 600, 2 ** 40]),
  f: (random) => pick(random, [0, 1, -2.5]),
  Bytes: (random) => pick(random, ['', 'YQ==', 'YR==', 'YWJj\nZGVm']),
  IntOrString: (random) => pick(random, [0, 1, 8080, '', '0', '25%', 'http']),
  Quantity: randomQuantity,
  Time: (random) => pick(random, ['2025-01-02T03:04:05Z', '2025-01-02T03:04:05.678+02:00']),
  MicroTime: (random) => pick(random, ['2025-01-02T03:04:05.000000Z', '2025-01-02T03:04:05.678901-07:00']),
  JSON: (random) => pick(random, [{}, { a: '', b: [], c: null, d: 0 }]),
};

const OWN_METADATA = ['labels', 'annotations', 'finalizers', 'ownerReferences'];
const TRUNK = ['spec', 'template', 'jobTemplate', 'containers'];

/**
 * Makes seeded objects from a server's OpenAPI, not from our tables, with a zero value, an empty value or a
 * null in every kind of place. They can be decoded, and few are valid.
 */
export function objectMaker({ schemas }: OpenApi, seed: number) {
  const random: Random = seededRandom(seed);
  const schemaOfSchemas = schemas[Object.keys(schemas).find((name) => name.endsWith('.JSONSchemaProps'))!];

  function notation(property: any): string {
    if (property['x-kubernetes-int-or-string']) return 'IntOrString';
    if (property.properties) return 'struct';
    if (property.type === 'object' && typeof property.additionalProperties !== 'object') return 'JSON';
    return notationOf(property, () => 'struct');
  }

  /** The schemas of a struct's fields, less those that the server alone writes. */
  function fieldsOf(property: any): [string, any][] {
    const name = referenceOf(property);
    const fields = Object.entries<any>((name ? schemas[name] : property).properties ?? {});
    return fields.filter(([field]) => !name?.endsWith('.ObjectMeta') || OWN_METADATA.includes(field));
  }

  /** `budget` is about how many fields a struct may set. */
  function value(property: any, field: string, budget: number): any {
    const type = notation(property);
    const some = <T>(make: () => T) => Array.from({ length: pick(random, [0, 1, 1, 1, 2]) }, make);
    const inner = (part: any) => (random(15) === 0 ? null : value(part, field, budget));
    if (property.enum && random(8) > 0) return pick(random, property.enum);
    if (type.startsWith('[')) return some(() => inner(property.items));
    if (type.startsWith('{')) {
      const keys = ['cpu', 'memory', 'storage', 'hugepages-2Mi', 'constructor'];
      return Object.fromEntries(some(() => [pick(random, keys), inner(property.additionalProperties)]));
    }
    if (type === 'struct') return struct(property, budget);
    if (type !== 'SchemaOr') return SCALARS[type]!(random, field);
    const takesBoolean = field !== 'items' && field !== 'dependencies';
    return takesBoolean && random(2) === 0 ? random(2) === 0 : struct(schemaOfSchemas, budget);
  }

  function struct(property: any, budget: number): any {
    const fields = fieldsOf(property);
    const isSchema = fields.some(([field]) => field === 'allOf');
    const result: any = {};
    for (const [field, inner] of fields) {
      const isTrunk = TRUNK.includes(field) && random(10) > 0;
      if (!isTrunk && random(fields.length + 1) >= budget) continue;
      const left = isTrunk ? budget : isSchema ? budget / 2 - 1 : budget - 1;
      result[field] = random(15) === 0 ? null : value(inner, field, left);
    }
    return result;
  }

  function object({ apiVersion, kind, name }: WritableKind): any {
    const { status, ...content } = struct({ $ref: name }, pick(random, [3, 6, 10, 16]));
    return { ...content, apiVersion, kind, metadata: { ...content.metadata, name: 'random' } };
  }

  /** A value with one part of it set, added, removed or moved. `samples` are real values, by field. */
  function edit(old: any, property: any, field: string, samples: Map<string, unknown[]>): any {
    const type = notation(property);
    const fresh = (schema: any, name: string) => {
      const known = samples.get(`${name} ${referenceOf(schema.items ?? schema) ?? schema.type}`);
      return known && random(2) === 0 ? structuredClone(pick(random, known)) : value(schema, name, 3);
    };
    if (type.startsWith('[') && old?.length > 0 && random(8) > 0) {
      const index = random(old.length);
      const choice = random(8);
      if (choice === 0) return old.filter((_: unknown, at: number) => at !== index);
      if (choice === 1) return [...old].reverse();
      if (choice === 2) return [...old, ...(fresh(property, field) ?? [])];
      return old.map((item: any, at: number) =>
        at === index ? edit(item, property.items, field, samples) : item,
      );
    }
    if (type.startsWith('{') && old && random(3) > 0) {
      const key = pick(random, [...Object.keys(old), 'extra']);
      return { ...old, [key]: random(3) === 0 ? undefined : value(property.additionalProperties, field, 3) };
    }
    const fields = type === 'struct' && old ? fieldsOf(property).filter(([name]) => name !== 'status') : [];
    if (fields.length === 0) return fresh(property, field);
    const present = fields.filter(
      ([name]) => old[name] && !['apiVersion', 'kind', 'metadata'].includes(name),
    );
    const [name, inner] = pick(random, present.length > 0 && random(5) < 3 ? present : fields);
    const isRemoved = old[name] !== undefined && !TRUNK.includes(name) && random(5) === 0;
    return { ...old, [name]: isRemoved ? undefined : edit(old[name], inner, name, samples) };
  }

  /** Gathers the values in an object as samples for `edit`. */
  function addSamples(old: any, property: any, samples: Map<string, unknown[]>): void {
    if (Array.isArray(old)) for (const item of old) addSamples(item, property.items ?? {}, samples);
    else if (old && notation(property) === 'struct') {
      for (const [name, inner] of fieldsOf(property)) {
        if (old[name] === undefined || old[name] === null || name === 'metadata') continue;
        const key = `${name} ${referenceOf(inner.items ?? inner) ?? inner.type}`;
        samples.set(key, [...(samples.get(key) ?? []), old[name]]);
        addSamples(old[name], inner, samples);
      }
    }
  }

  return { object, edit, addSamples };
}
