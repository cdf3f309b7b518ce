import type { ObjectType } from '../../defaults/internal.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { badArgument } from '../../internal/read/arguments.js';
import { FieldOwnership } from '../diff/field-ownership.js';
import { Merge } from '../diff/merge.js';
import type { FieldPair } from '../fields/field-pair.js';
import { digestOf } from '../read/digest.js';
import { readPair } from '../read/pair.js';
import type { UpdateOptions } from '../read/plan-types.js';
import { readSettings, TOKEN_VERSION } from '../read/settings.js';
import { holdsSecret } from '../rules/secrets.js';

/**
 * Records how the server changed a write, such as an image that a webhook rewrote. Give the token to
 * later calls of `planUpdate` for this object, as `options.token`: exactly those differences then cost no
 * write, and every other still does. Make a new token from the reply to each write.
 *
 * A Secret's values are never hashed, so a token cannot cover a webhook that rewrites them.
 *
 * @example updateToken({ apiVersion: 'v1', kind: 'ConfigMap', data: { a: '1' } }, { data: { a: '1' } }) // 't1'
 */
export function updateToken(desired: KubeObject, reply: KubeObject, options?: UpdateOptions): string {
  const settings = readSettings(options);
  const pair = readPair(desired, reply, settings);
  if (pair.live === undefined) throw badArgument('reply', "the object in the server's reply", reply);
  const digests = new Set<string>();
  // Later plans may read from a cache that strips managedFields, so cover both forms.
  for (const live of [pair.live, { ...pair.live, owners: [] }]) {
    const { differences } = new Merge(new FieldOwnership(pair, live, settings), () => false);
    for (const field of differences) {
      if (!holdsSecret(field, pair.type)) digests.add(digestOfDifference(field, pair.type));
    }
  }
  return [TOKEN_VERSION].concat([...digests].sort()).join('.');
}

/** The digest of a difference's path and both values. For a Secret's values, a text that no token contains. */
export function digestOfDifference(field: FieldPair, type: ObjectType): string {
  if (holdsSecret(field, type)) return '.';
  // Use the desired indexes: the live ones shift when others add or remove items.
  const fields = field.steps.filter((step) => typeof step === 'string');
  return digestOf([fields, field.desiredIndexes, field.live, field.desired]);
}
