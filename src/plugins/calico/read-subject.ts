import type { Fields } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  ALWAYS,
  DIRECTIONS,
  hasInvalidSpec,
  type Subject,
  selectionsWhere,
  type UnmodelledList,
} from '../../policy/internal.js';
import { everyPodFor, namespaceOf } from '../shared/policy-scope.js';
import { accountLabels, podCondition, subjectNamespaces } from './endpoint-labels.js';
import { Findings, listFatal, listUnread } from './findings.js';
import { joinSelectors, readSelectorField } from './read-selector.js';

/** A global policy with one of these applies only to host endpoints. */
export const HOST_FLAGS = ['doNotTrack', 'preDNAT'];
const SELECTOR_FIELDS = ['selector', 'namespaceSelector', 'serviceAccountSelector'];

/**
 * The pods that a policy selects. If a selector is invalid, that is every pod that the policy could select.
 * Gives `undefined` for a policy that is taken to have no effect on pods, and lists why.
 */
export function readSubjects(
  object: InputObject,
  spec: Fields | undefined,
  unmodelled: UnmodelledList,
): Subject[] | undefined {
  const at = object.at.in('spec');
  const isGlobal = !object.info.namespaced;
  const findings = new Findings();
  const expression = joinSelectors([
    readSelectorField(spec?.selector, at.in('selector'), findings),
    readSelectorField(spec?.serviceAccountSelector, at.in('serviceAccountSelector'), findings, accountLabels),
    isGlobal
      ? readSelectorField(spec?.namespaceSelector, at.in('namespaceSelector'), findings, subjectNamespaces)
      : undefined,
  ]);
  const hostFlags = isGlobal ? HOST_FLAGS.filter((flag) => at.boolean(spec?.[flag], flag)) : [];
  for (const flag of hostFlags) {
    const message = "is not read: the policy applies to no pod, and could change a node's traffic";
    unmodelled.add('unmodelled-field', at.in(flag), message, {
      value: spec,
      sides: { ends: 'nodes', directions: DIRECTIONS },
    });
  }
  listFatal(object, findings.fatal, unmodelled);
  listUnread(object, findings.unread, unmodelled);

  // The lint names this field if the policy selects no pod.
  const path = `spec.${SELECTOR_FIELDS.find((field) => spec?.[field]) ?? 'selector'}`;
  if (expression === 'invalid' || hasInvalidSpec(object, spec))
    return [{ ...everyPodFor(object), path, valid: false }];
  if (expression === 'unread' || hostFlags.length > 0) return undefined;
  const condition = expression ? podCondition(expression) : ALWAYS;
  return selectionsWhere(condition, namespaceOf(object)).map(({ namespaces, pods, where }) => ({
    namespaces,
    pods,
    where,
    path,
    valid: true,
  }));
}
