// What the API server or kubectl gives in place of the objects that were asked for.

import { describe } from '../data/describe.js';
import type { Fields } from '../data/values.js';
import { groupOf } from '../kube/kinds.js';

const META_GROUP = 'meta.k8s.io';

/** The start of a line that kubectl prints when it fails. YAML reads it as a field. */
const KUBECTL_ERROR = /^(?:error$|Error from server|Unable to connect to the server)/;

/** The message for such a reply, or `undefined` for any other document. */
export function explainReply(fields: Fields): string | undefined {
  const { apiVersion, kind } = fields;
  const isFrom = (group: string): boolean =>
    !apiVersion || (typeof apiVersion === 'string' && groupOf(apiVersion) === group);
  if (kind === 'Status' && (isFrom('') || isFrom(META_GROUP)) && isFailure(fields)) {
    const cause = fields.message || fields.reason;
    return `is the API server's report of a failure${cause ? `, ${describe(cause)}` : ''}; repeat the request`;
  }
  if (kind === 'Table' && (apiVersion ? isFrom(META_GROUP) : 'columnDefinitions' in fields)) {
    return 'is a Table, which has rows for display; request the list without "as=Table"';
  }
  if ((kind === 'PartialObjectMetadataList' || kind === 'PartialObjectMetadata') && isFrom(META_GROUP)) {
    return `has only metadata; make the request without "as=${kind}"`;
  }
  return kind === undefined || kind === 'List' ? explainKubectlError(fields) : undefined;
}

function isFailure({ status, code }: Fields): boolean {
  return status === 'Failure' || (typeof code === 'number' && code >= 400);
}

function explainKubectlError(fields: Fields): string | undefined {
  const names = Object.keys(fields);
  const error = names.find((name) => KUBECTL_ERROR.test(name) && typeof fields[name] === 'string');
  if (error === undefined) return undefined;
  // Unrelated data may have a field `error` among its others.
  const isOtherData = (name: string): boolean => name !== 'Warning' && !KUBECTL_ERROR.test(name);
  if (error === 'error' && !('items' in fields) && names.some(isOtherData)) return undefined;
  return `has an error from kubectl, ${describe(fields[error])}, so objects may be missing; run the command again`;
}
