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
 * Remembers what the server made of a write, such as an image that a webhook rewrote. Give the token to
 * later calls of `planUpdate` for this object, as `options.token`: those very differences then cost no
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
  // A reply has managedFields, which the cache that later plans read may strip.
  for (const live of [pair.live, { ...pair.live, claims: [] }]) {
    const { differences } = new Merge(new FieldOwnership(pair, live, settings), () => false);
    for (const position of differences) {
      if (!holdsSecret(position, pair.type)) digests.add(digestOfDifference(position, pair.type));
    }
  }
  return [TOKEN_VERSION].concat([...digests].sort()).join('.');
}

/** Stands for a difference: its place and both values. One in a Secret's values is in no token. */
export function digestOfDifference(position: FieldPair, type: ObjectType): string {
  if (holdsSecret(position, type)) return '.';
  // Others add and remove list items, which moves ours.
  const fields = position.steps.filter((step) => typeof step === 'string');
  return digestOf([fields, position.desiredIndexes, position.live, position.desired]);
}
