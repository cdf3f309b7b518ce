import type { Fields } from '../internal/data/values.js';
import type { InputProblem } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { printKeyOf } from '../internal/read/input-object.js';
import type { Problems } from '../internal/read/problems.js';
import type { ObjectType } from './object-type.js';

/**
 * Why an object is decoded, which decides how a custom resource is pruned.
 * - `stored`: as the server does, by the object's own version and then by the storage version.
 * - `desired`: by its own version only. That version may require a field that storage then drops.
 * - `live`: not at all, since the definition that we were given may be older than the server's.
 */
export type Role = 'stored' | 'desired' | 'live';

/** An object of any kind that is being read. Its problems never quote a Secret. */
export class ObjectInput extends Input {
  constructor(
    problems: Problems,
    private readonly fields: Fields,
    private readonly type: ObjectType,
    private readonly role: Role,
  ) {
    super(problems, fields);
  }

  override get key(): string | undefined {
    return printKeyOf(this.fields, { kind: this.type.kind, namespaced: !this.type.clusterScoped });
  }

  override get hidesValues(): boolean {
    return this.type.isSecret;
  }

  override problem(code: string, path: string, message: string): InputProblem {
    return super.problem(code, path, this.role === 'live' ? `${message} (in the live object)` : message);
  }
}
