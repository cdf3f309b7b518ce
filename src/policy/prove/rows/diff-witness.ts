import { setOwn } from '../../../internal/data/values.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { Compiled } from '../../connections/compiled.js';
import type { Endpoint, PolicyQuery } from '../../model/types.js';
import { answerQuery } from '../../query/answer-query.js';
import { readQuery } from '../../query/read-query.js';
import { isTakenForTypo } from '../sets/resolve-set.js';
import type { AccessChange } from '../sets/types.js';

/**
 * A row's witness, in a form that both models accept. If only one has the Namespace `shops`, the other may
 * take that name for a typo of `shop`. `namespaceLabels` prevents that, but gives both models the same labels,
 * so it is added only if the verdict still changes.
 */
export function acceptedWitness(
  { witness, change }: AccessChange,
  earlier: Compiled,
  later: Compiled,
): PolicyQuery {
  const withLabels = (end: Endpoint): Endpoint => {
    if (typeof end === 'string' || !('namespace' in end) || end.namespaceLabels) return end;
    const isRefused = [earlier, later].some((model) => isTakenForTypo(model, end.namespace));
    return isRefused ? { ...end, namespaceLabels: labelsOf(later, end.namespace) } : end;
  };
  const query = { ...witness, from: withLabels(witness.from), to: withLabels(witness.to) };
  if (query.from === witness.from && query.to === witness.to) return witness;
  const allows = (model: Compiled): boolean => answerQuery(model, readQuery(model, query)).verdict.allowed;
  const [open, closed] = change === 'opened' ? [later, earlier] : [earlier, later];
  return allows(open) && !allows(closed) ? query : witness;
}

function labelsOf({ cluster }: Compiled, namespace: string): Record<string, string> {
  const pairs = cluster.content.namespaces.get(namespace)?.labels ?? [];
  const labels: Record<string, string> = {};
  for (let index = 0; index < pairs.length; index += 2) {
    const [key = '', value = ''] = pairs.slice(index, index + 2);
    if (key !== NAMESPACE_NAME_LABEL) setOwn(labels, key, value);
  }
  return labels;
}
