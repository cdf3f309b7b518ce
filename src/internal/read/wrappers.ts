import { type Fields, isFields } from '../data/values.js';

/**
 * What to say of something that holds a Kubernetes object without being one, or `undefined` for the real
 * thing. Taken for the object, a wrapper reads as one with an empty spec, or as nothing at all.
 */
export function explainWrapper(value: Fields): string | undefined {
  if (value.spec !== undefined) return undefined;
  if (typeof value.toJS === 'function') return 'is a YAML Document; use parseManifests, or call .toJS()';
  if (typeof value.toJson === 'function') return 'is a cdk8s construct; call .toJson()';
  if (isFields(value.jsonData)) return 'is a wrapper; pass its .jsonData';
  if (typeof value.kind === 'string') return undefined;
  if (isFields(value.kind) || typeof value.kind === 'function') {
    return 'has a kind that is not text; resolve its Outputs first';
  }
  const holder = ['object', 'body'].find((field) => holdsObject(value[field]));
  return holder && `is an event or a reply; pass its .${holder}`;
}

function holdsObject(value: unknown): boolean {
  return isFields(value) && (value.kind !== undefined || value.metadata !== undefined);
}
