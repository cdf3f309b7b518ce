import { describe } from '../data/describe.js';
import { type Fields, isFields } from '../data/values.js';
import { groupOf } from '../kube/kinds.js';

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

/** The start of a line that kubectl prints when it fails. YAML reads it as a field. */
const KUBECTL_ERROR = /^(?:error$|Error from server|Unable to connect to the server)/;

/** The message for what the API server or kubectl gave in place of objects; otherwise `undefined`. */
export function explainReply(fields: Fields): string | undefined {
  const { apiVersion, kind } = fields;
  const isFrom = (group: string): boolean =>
    !apiVersion || (typeof apiVersion === 'string' && groupOf(apiVersion) === group);
  if (kind === 'Status' && isFrom('') && fields.status === 'Failure') {
    const cause = fields.message || fields.reason;
    return `is the API server's report of a failure${cause ? `, ${describe(cause)}` : ''}; repeat the request`;
  }
  if (kind === 'Table' && (apiVersion ? isFrom('meta.k8s.io') : 'columnDefinitions' in fields)) {
    return 'is a Table, which has rows for display; request the list without "as=Table"';
  }
  if ((kind === 'PartialObjectMetadataList' || kind === 'PartialObjectMetadata') && isFrom('meta.k8s.io')) {
    return `has only metadata; make the request without "as=${kind}"`;
  }
  if (kind !== undefined && kind !== 'List') return undefined;
  const names = Object.keys(fields);
  const error = names.find((name) => KUBECTL_ERROR.test(name) && typeof fields[name] === 'string');
  if (error === undefined || (names.length > 1 && !('items' in fields) && error === 'error'))
    return undefined;
  return `has an error from kubectl, ${describe(fields[error])}, so objects may be missing; run the command again`;
}
