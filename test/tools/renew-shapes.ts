// Adds to src/defaults/shape-table.ts the kinds and fields that an API server has and the table lacks:
//
//   KUBEBUILDER_ASSETS=folder npx tsx test/tools/renew-shapes.ts
//
// OpenAPI gives each field's type. Whether it is a pointer, and whether it has `omitempty`, shows in what
// the server decodes from an object without the field, and from one with its zero value.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { KIND_TABLE, STRUCT_TABLE } from '../../src/defaults/shape-table.js';
import { readRows } from '../../src/defaults/shapes.js';
import { startDecodingServer } from '../support/decoding-server.js';
import { notationOf, readOpenApi, referenceOf, type WritableKind } from '../support/openapi.js';

type Path = (string | number)[];

const file = resolve(import.meta.dirname, '../../src/defaults/shape-table.ts');
const kindRows = new Map(readRows(KIND_TABLE).map((row) => [row[0]!, row]));
const structRows = new Map(readRows(STRUCT_TABLE).map((row) => [row[0]!.replace('@', ''), row]));
/** The table's name for each schema of the server's. */
const structNames = new Map<string, string>();
const renewed = new Set<string>();

const server = await startDecodingServer();
const { schemas, kinds } = await readOpenApi(server);
try {
  for (const kind of kinds) learnNames(kind.name, structOf(kind));
  for (const kind of kinds) {
    if (structOf(kind) === undefined) addKind(kind);
    await renewStruct(kind, kind.name, []);
  }
} finally {
  await server.stop();
}
const text = readFileSync(file, 'utf8');
writeFileSync(
  file,
  text.replace(KIND_TABLE, () => print(kindRows)).replace(STRUCT_TABLE, () => print(structRows)),
);

function structOf({ apiVersion, kind }: WritableKind): string | undefined {
  const entry = kindRows.get(apiVersion)?.find((word) => word.split(':')[0] === kind);
  return entry?.split(':').at(-1);
}

function entryOf(struct: string, field: string): string | undefined {
  return structRows.get(struct)?.find((word) => word.startsWith(`${field}:`));
}

/** The schema inside a property's lists and maps, and the steps to one value of it. */
function innerOf(property: any): { name: string | undefined; steps: Path } {
  const inner = property.items ?? property.additionalProperties;
  if (inner === undefined) return { name: referenceOf(property), steps: [] };
  const { name, steps } = innerOf(inner);
  return { name, steps: [property.items ? 0 : 'key', ...steps] };
}

function learnNames(name: string | undefined, struct: string | undefined): void {
  if (!name || !struct || !structRows.has(struct) || structNames.has(name)) return;
  structNames.set(name, struct);
  for (const [field, property] of Object.entries(schemas[name].properties ?? {})) {
    learnNames(innerOf(property).name, /(\w+)!?$/.exec(entryOf(struct, field) ?? '')?.[1]);
  }
}

function addKind({ apiVersion, kind, name }: WritableKind): void {
  const struct = nameStruct(name);
  const entries = [
    ...(kindRows.get(apiVersion)?.slice(1) ?? []),
    struct === kind ? kind : `${kind}:${struct}`,
  ];
  kindRows.set(apiVersion, [apiVersion, ...entries.sort()]);
}

/** A new struct has its Go name, after its API group's if that is taken. */
function nameStruct(name: string): string {
  if (!structNames.has(name)) {
    const [group, version, bare] = name
      .split('.')
      .slice(-3)
      .map((word) => word[0]!.toUpperCase() + word.slice(1));
    const struct = [bare!, group! + bare, group! + version + bare].find((choice) => !structRows.has(choice))!;
    structNames.set(name, struct);
    structRows.set(struct, [struct + (schemas[name]['x-kubernetes-map-type'] === 'atomic' ? '@' : '')]);
  }
  return structNames.get(name)!;
}

async function renewStruct(kind: WritableKind, name: string, path: Path): Promise<void> {
  const struct = structNames.get(name);
  if (struct === undefined || renewed.has(name)) return;
  renewed.add(name);
  for (const [field, property] of Object.entries(schemas[name].properties ?? {})) {
    const isStatus = path.length === 0 && field === 'status';
    if (entryOf(struct, field) === undefined) {
      const notation = isStatus ? 'JSON' : await probe(kind, path, field, notationOf(property, nameStruct));
      structRows.get(struct)!.push(`${field}:${notation}`);
      console.log(`${struct} ${field}:${notation}`);
    }
    const inner = innerOf(property);
    if (inner.name && !isStatus) await renewStruct(kind, inner.name, [...path, field, ...inner.steps]);
  }
}

/** The notation with the `*` and `!` that the server's behaviour shows. */
async function probe({ apiVersion, kind }: WritableKind, path: Path, field: string, notation: string) {
  if (path.length === 0 && ['apiVersion', 'kind', 'metadata'].includes(field)) return notation;
  const zero = ({ s: '', b: false, i: 0, l: 0, f: 0 } as Record<string, unknown>)[notation];
  const holding = (struct: object) => ({
    apiVersion,
    kind,
    ...path.reduceRight<object>((inner, step) => (step === 0 ? [inner] : { [step]: inner }), struct),
  });
  const decoded = await server.decode([holding({}), holding({ [field]: zero })]);
  const [whenAbsent, whenZero] = decoded.map((object) =>
    [...path, field].reduce((value, step) => value?.[step], object),
  );
  if (whenAbsent && typeof whenAbsent !== 'object' && whenAbsent !== '0') {
    console.log(`  add to default-values.ts: ${[...path, field].join('.')} is ${JSON.stringify(whenAbsent)}`);
  }
  if (zero !== undefined) {
    if (whenAbsent === zero) return `${notation}!`;
    return whenZero === zero ? `*${notation}${whenAbsent === null ? '!' : ''}` : notation;
  }
  if (/^(?:[[{]|Bytes$|JSON$)/.test(notation)) return whenAbsent === null ? `${notation}!` : notation;
  if (whenAbsent === null && !notation.endsWith('Time')) return `*${notation}!`;
  return whenAbsent === undefined ? `*${notation}` : notation;
}

function print(rows: Map<string, string[]>): string {
  const lines: string[] = [];
  for (const name of [...rows.keys()].sort()) {
    const [first, ...words] = rows.get(name)!;
    lines.push(first!);
    for (const word of words) {
      if (lines.at(-1)!.length + word.length >= 110) lines.push(' ');
      lines[lines.length - 1] += ` ${word}`;
    }
  }
  return `\n${lines.join('\n')}\n`;
}
