import type { KubeObject } from '../internal/kube/object-types.js';
import { readOptions } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { readObject } from '../internal/read/input-object.js';
import { Problems } from '../internal/read/problems.js';
import { addClientAliases } from '../internal/read/renamed-fields.js';
import { ObjectInput } from './object-input.js';
import { readObjectType } from './object-type.js';
import { addNewerDefaults, readServerMinor } from './server-version.js';
import { storedForm } from './stored-form.js';

/** What `applyDefaults` needs to know besides the object. */
export interface DefaultsOptions {
  /** CustomResourceDefinitions, for the schemas of custom resources. Objects of other kinds are skipped. */
  readonly crds?: readonly KubeObject[] | undefined;
  /** The API server's version: `'1.37'`, or its `gitVersion`. Without it, the few rules that differ are those of 1.34. */
  readonly serverVersion?: string | undefined;
}

/**
 * What the API server would store for an object, outside admission and allocation: zero values dropped,
 * defaults filled in, quantities in their canonical spelling. A custom resource is pruned and defaulted by
 * its definition in `options.crds`. An unknown kind, or an unknown field of a built-in kind, passes through.
 *
 * The result is plain data. It has the argument's type, but not a model's methods, such as `toJSON`.
 *
 * It does not validate: it throws `InvalidInputError` only for what the server could not decode.
 *
 * @example applyDefaults({ apiVersion: 'v1', kind: 'Secret', stringData: { pin: '1234' } })
 * // { apiVersion: 'v1', kind: 'Secret', metadata: {}, type: 'Opaque', data: { pin: 'MTIzNA==' } }
 */
export function applyDefaults<T extends KubeObject>(object: T, options?: DefaultsOptions): T {
  const serverMinor = readOptions(options, ({ serverVersion }, at) => readServerMinor(serverVersion, at));
  const problems = new Problems();
  const unnamed = new Input(problems, object).at;
  const fields = readObject(object, unnamed);
  const type = fields && readObjectType(fields, options?.crds, unnamed);
  if (fields === undefined || type === undefined) throw new InvalidInputError(problems.found);
  const at = new ObjectInput(problems, fields, type, 'stored').at;
  const stored = storedForm(fields, type, at, 'stored');
  problems.settle();
  addNewerDefaults(stored, type, serverMinor);
  addClientAliases(stored, at);
  return stored as T;
}
