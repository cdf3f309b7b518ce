import { getOrCreate } from '../../internal/data/collections.js';
import { listAt, valueAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { badArgument } from '../../internal/read/arguments.js';
import { FieldOwnership } from '../diff/field-ownership.js';
import { listKeysOf } from '../diff/list-pairing.js';
import { Merge } from '../diff/merge.js';
import { PlanContext } from '../diff/plan-context.js';
import type { FieldPair } from '../fields/field-pair.js';
import { itemKey } from '../fields/item-key.js';
import { digestOf } from '../read/digest.js';
import { readPair } from '../read/pair.js';
import type { UpdateOptions } from '../read/plan-types.js';
import { readSettings, TOKEN_VERSION } from '../read/settings.js';
import { holdsSecret } from '../rules/secrets.js';

/**
 * Records how the server changed a write, such as an image that a webhook rewrote. Give the token to
 * later calls of `planUpdate` or `planApply` for this object, as `options.token`: exactly those differences then cost no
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
    const ownership = new FieldOwnership(new PlanContext(pair, live, settings));
    for (const field of new Merge(ownership, () => false).differences) {
      if (!holdsSecret(field, pair.type)) digests.add(digestOfDifference(field, field.desiredIndexes));
    }
  }
  return [TOKEN_VERSION].concat([...digests].sort()).join('.');
}

/** A test of whether the caller's token accepts a difference. */
export function tokenTest(
  { pair, settings }: PlanContext,
  method: 'put' | 'apply',
): (field: FieldPair) => boolean {
  const { token } = settings;
  if (token === undefined) return () => false;
  const indexesOf =
    method === 'apply' ? indexFinder(pair.desired) : (field: FieldPair) => field.desiredIndexes;
  return (field) => !holdsSecret(field, pair.type) && token.has(digestOfDifference(field, indexesOf(field)));
}

/** The digest of a difference's path and both values. It has the desired indexes, which others' items do not shift. */
function digestOfDifference(field: FieldPair, desiredIndexes: readonly unknown[]): string {
  const names = field.steps.filter((step) => typeof step === 'string');
  return digestOf([names, desiredIndexes, field.live, field.desired]);
}

/** The result of an apply has others' items among ours. This finds each item's index in the desired object. */
function indexFinder(desired: Fields): (field: FieldPair) => unknown[] {
  const indexesByList = new Map<unknown, Map<string, number>>();
  const indexIn = (list: readonly unknown[], item: FieldPair): unknown => {
    const keys = item.parent && listKeysOf(item.parent);
    if (!keys || item.desired === undefined) return item.desiredStep;
    const indexes = getOrCreate(
      indexesByList,
      list,
      () => new Map(list.map((ours, index) => [itemKey(ours, keys), index])),
    );
    return indexes.get(itemKey(item.desired, keys));
  };
  return (field) => {
    const indexes: unknown[] = [];
    let value: unknown = desired;
    for (const inner of field.chain) {
      if (inner.isItem) indexes.push(indexIn(listAt(value), inner));
      value = inner.isItem ? listAt(value)[Number(indexes.at(-1))] : valueAt(value, String(inner.step));
    }
    return indexes;
  };
}
