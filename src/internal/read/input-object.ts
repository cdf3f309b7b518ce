import { shorten } from '../data/describe.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../data/values.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format } from '../kube/formats.js';
import { joinKey, type KindInfo } from '../kube/kinds.js';
import { type FieldPath, Input } from './field-path.js';
import type { Problems } from './problems.js';
import { explainWrapper } from './wrappers.js';

/** An object of a kind that we know, whose identity has been read. Modules read the rest from `at`. */
export class InputObject extends Input {
  constructor(
    problems: Problems,
    readonly info: KindInfo,
    /** `""` for a cluster-scoped kind. */
    readonly namespace: string,
    /** For an object that has only `generateName`, that prefix. */
    readonly name: string,
    readonly fields: Fields,
    readonly metadata: Fields,
  ) {
    super(problems, fields);
  }

  get kind(): string {
    return this.info.kind;
  }

  override get key(): string {
    return joinKey(this.info.keyKind, this.namespace, this.name);
  }

  override problem(code: string, path: string, message: string) {
    return { code, object: printKey(this.info.keyKind, this.namespace, this.name), path, message };
  }
}

/** A key for a message. Its parts are escaped and shortened, since they may be invalid. */
export function printKey(kind: string, namespace: string, name: string): string {
  const print = (part: string): string => JSON.stringify(shorten(part, 253)).slice(1, -1);
  return joinKey(print(kind), print(namespace), print(name));
}

/** An object's fields, unless it is a wrapper or no object at all. */
export function readObject(value: unknown, at: FieldPath): Fields | undefined {
  if (!isFields(value)) return at.wrongType('a Kubernetes object', value);
  const advice = explainWrapper(value);
  return advice === undefined ? value : at.report('wrapper', advice);
}

/** A path whose problems name the object by its key. Returns `at` for an object with no name. */
export function atNamedObject(
  fields: Fields,
  info: Pick<KindInfo, 'kind' | 'namespaced'>,
  at: FieldPath,
): FieldPath {
  const key = printKeyOf(fields, info);
  return key === undefined ? at : new Input(at.input.problems, fields, key).at;
}

/** `printKey` for an object that has not been read; none if it has no name. */
export function printKeyOf(fields: Fields, info: Pick<KindInfo, 'kind' | 'namespaced'>): string | undefined {
  const { name, namespace } = isFields(fields.metadata) ? fields.metadata : NO_FIELDS;
  if (typeof name !== 'string' || name === '') return undefined;
  const scope = info.namespaced ? (typeof namespace === 'string' && namespace) || 'default' : '';
  return printKey(info.kind, scope, name);
}

/**
 * Reads an object's identity. `at` is its path in the argument, used for problems if it has no name.
 * A name that the API server would refuse is reported and still used, so that a bad policy isolates.
 */
export function readInputObject(fields: Fields, info: KindInfo, at: FieldPath): InputObject | undefined {
  const metadata = fields.metadata;
  if (!isFields(metadata)) {
    at.fields(at.required(metadata, 'metadata'), 'metadata');
    return undefined;
  }
  const given = metadata.name;
  const name = typeof given === 'string' && given !== '' ? given : readUnnamed(metadata, at.in('metadata'));
  if (name === undefined) return undefined;
  const scope = info.namespaced ? (metadata.namespace ?? '') : '';
  const namespace = info.namespaced ? asText(scope) || 'default' : '';
  const object = new InputObject(at.input.problems, info, namespace, name, fields, metadata);
  const format = nameFormat(info);
  if (name === given && !format.accepts(name)) object.at.in('metadata').string(name, 'name', format);
  if (scope !== '' && (scope !== namespace || !DNS_LABEL.accepts(namespace))) {
    object.at.in('metadata').string(scope, 'namespace', DNS_LABEL);
  }
  return object;
}

/** The name to use for an object whose `name` is absent or no string. */
function readUnnamed(metadata: Fields, at: FieldPath): string | undefined {
  if (!isAbsent(metadata.name) && metadata.name !== '') {
    at.in('name').wrongType('a string', metadata.name);
    return asText(metadata.name) || undefined;
  }
  const prefix = at.string(metadata.generateName, 'generateName', NAME_PREFIX);
  if (!prefix && !metadata.generateName) at.in('name').report('required', 'is required');
  return prefix || undefined;
}

/** The text of a string, or of an unquoted `123` or `true`; `""` for anything else. */
function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

const NAME_PREFIX: Format = {
  expected: 'the start of a name: lower-case letters, digits, "-" and "."',
  accepts: (text) => DNS_SUBDOMAIN.accepts(`${text.slice(0, 252)}a`),
};

function nameFormat({ field }: KindInfo): Format {
  return field === 'namespaces' || field === 'services' ? DNS_LABEL : DNS_SUBDOMAIN;
}

/** Whether the object has only `generateName`, so that the API server will complete its name. */
export function hasGeneratedName(object: InputObject): boolean {
  return object.name === object.metadata.generateName && !object.metadata.name;
}
