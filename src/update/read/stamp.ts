import type { ObjectType } from '../../defaults/internal.js';
import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { KindRow } from '../rules/kind-row.js';
import { withoutSecretValues } from '../rules/secrets.js';
import { DIGEST_LENGTH, digestOf } from './digest.js';

export const STAMP_ANNOTATION = 'kube-primitives/stamp';

/** What a stamp remembers of the desired object at our last write. `docs/update-stamp.md` has the format. */
export interface Stamp {
  /** The digest of everything outside `metadata`. Absent if the stamp is of a version that we cannot read. */
  readonly content?: string;
  /** A short digest of each label, annotation, finalizer and owner. Absent where there were too many. */
  readonly entries?: readonly string[] | undefined;
}

/** The desired object, with its defaults and as it was given. */
interface StampSource {
  readonly desired: Fields;
  readonly given: Fields;
  readonly type: ObjectType;
  readonly rules: KindRow;
}

const ENTRY_LENGTH = DIGEST_LENGTH / 2;
const MOST_ENTRIES = 32;
const VERSION_1 = /^1\.([\w-]{10})\.(?:((?:[\w-]{5}){0,32})|\+[\w-]{10})$/;

export function makeStamp(source: StampSource): string {
  const entries = entryDigests(source.desired, source.type).sort();
  const list = entries.length > MOST_ENTRIES ? `+${digestOf(entries)}` : entries.join('');
  return `1.${contentDigest(source)}.${list}`;
}

export function readStamp(text: string): Stamp {
  const [, content, list] = VERSION_1.exec(text) ?? [];
  if (content === undefined) return {};
  return { content, entries: list === undefined ? undefined : (list.match(/.{5}/g) ?? []) };
}

export function contentDigest({ desired, given, type, rules }: StampSource): string {
  const content = { ...(rules.stampedForm?.(desired, given) ?? desired), metadata: undefined };
  return digestOf(type.isSecret ? withoutSecretValues(content) : content);
}

function entryDigests(desired: Fields, type: ObjectType): string[] {
  const metadata = objectAt(desired, 'metadata');
  const inMap = (field: string): string[] =>
    Object.entries(objectAt(metadata, field) ?? NO_FIELDS).map(([key, value]) =>
      entryDigest(field, key, value, type),
    );
  const inList = (field: string): string[] =>
    listAt(metadata, field).map((item, index) => entryDigest(field, index, item, type));
  return [inMap('labels'), inMap('annotations'), inList('finalizers'), inList('ownerReferences')].flat();
}

/** The short digest of one label, annotation, finalizer or owner reference. */
export function entryDigest(field: string, step: string | number, value: unknown, type: ObjectType): string {
  // A Secret's annotations can hold its values, as kubectl's copy of the last apply does.
  const isHidden = type.isSecret && field === 'annotations';
  const entry = typeof step === 'number' ? [valueAt(value, 'uid') ?? value] : [step, isHidden ? '' : value];
  return digestOf([field, entry]).slice(0, ENTRY_LENGTH);
}
