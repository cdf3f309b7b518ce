import { fixture } from './fixtures.js';
import { deepFreeze } from './inputs.js';
import { edited } from './pointers.js';

const { objects, crds } = deepFreeze(fixture('update/objects.yaml'));

export const CRDS: any[] = crds;

/** Our own objects, each with what kube-apiserver 1.34 stored when `my-operator` sent our plan for it. */
export const SAMPLES: { name: string; desired: any; stored: any }[] = deepFreeze(
  fixture('update/stored.json').map((stored: any) => ({
    name: `${stored.kind}/${stored.metadata.name}`,
    desired: objects.find(
      ({ kind, metadata }: any) => kind === stored.kind && metadata.name === stored.metadata.name,
    ),
    stored,
  })),
);

export function sample(name: string) {
  return SAMPLES.find((known) => known.name === name)!;
}

/**
 * A live object with values set by JSON pointer, and a managedFields entry for whoever set them. Each of
 * `owned` is a path of managedFields keys with spaces between, and a bare word is a field.
 */
export function changedBy(
  manager: string | object,
  live: any,
  set: Record<string, unknown>,
  ...owned: string[]
) {
  const result = edited(live, { set });
  const fieldsV1: any = {};
  for (const path of owned) {
    const keys = path.split(' ').map((key) => (/^(?:[kv]:|\.$)/.test(key) ? key : `f:${key}`));
    let holder = fieldsV1;
    for (const key of keys) {
      holder[key] ??= {};
      holder = holder[key];
    }
    // A change moves a field from its earlier owner.
    for (const entry of result.metadata.managedFields) {
      delete keys.slice(0, -1).reduce((inner, key) => inner?.[key], entry.fieldsV1)?.[keys.at(-1)!];
    }
  }
  result.metadata.managedFields.push({
    operation: 'Update',
    ...(typeof manager === 'string' ? { manager } : manager),
    fieldsV1,
  });
  return result;
}

export const withoutManagedFields = (live: any) => edited(live, { unset: ['/metadata/managedFields'] });
export const withoutStamp = (live: any) =>
  edited(live, { unset: ['/metadata/annotations/kube-primitives~1stamp'] });
