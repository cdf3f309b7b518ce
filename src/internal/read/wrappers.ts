import { type Fields, isFields } from '../data/values.js';

/**
 * The message for a wrapper around a Kubernetes object, or `undefined` if the value is no wrapper.
 * If it were not refused, a wrapper would be skipped, or read as an object with an empty spec.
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
