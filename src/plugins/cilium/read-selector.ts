import { quote } from '../../internal/data/describe.js';
import { NO_FIELDS } from '../../internal/data/values.js';
import { LABEL_KEY, LABEL_VALUE } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readStringPairs } from '../../internal/read/label-list.js';
import { isPositive, makeRequirement, type Requirement } from '../../labels/internal.js';
import { allOf, type PodCondition } from '../../policy/internal.js';
import type { CiliumPolicyContext } from './context.js';
import {
  constantCondition,
  explainFiltered,
  identityCondition,
  isFiltered,
  NAMESPACE_LABEL_PREFIX,
} from './identity.js';

/**
 * A requirement of a Cilium selector. A key such as `k8s:app` has been split into its source and the rest.
 */
export interface SourcedRequirement extends Requirement {
  /** `any` if the key names none. */
  readonly source: string;
  readonly isInMatchLabels: boolean;
}

const OPERATORS: readonly Requirement['operator'][] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

/** Reads the selector at `at`. Gives `undefined` if it has a mistake. */
export function readCiliumSelector(
  value: unknown,
  at: FieldPath,
  context: CiliumPolicyContext,
): SourcedRequirement[] | undefined {
  return context.attempt(() => {
    const fields = at.fields(value) ?? NO_FIELDS;
    at.noteUnknownFields(fields, ['matchLabels', 'matchExpressions']);
    const requirements: SourcedRequirement[] = [];
    const pairs = readStringPairs(fields.matchLabels, 'matchLabels', at);
    const inLabels = at.in('matchLabels');
    for (let index = 0; index < pairs.length; index += 2) {
      const written = pairs[index] as string;
      const { source, key } = splitKey(written, inLabels, context);
      const values = [inLabels.string(pairs[index + 1], written, LABEL_VALUE) ?? ''];
      requirements.push({ source, key, operator: 'In', values, isInMatchLabels: true });
    }
    return requirements.concat(
      at.items(fields.matchExpressions, 'matchExpressions', (item, inItem) =>
        readExpression(item, inItem, context),
      ),
    );
  });
}

function readExpression(
  value: unknown,
  at: FieldPath,
  context: CiliumPolicyContext,
): SourcedRequirement | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, ['key', 'operator', 'values']);
  const written = at.string(at.required(fields.key, 'key'), 'key');
  const operator = at.oneOf(at.required(fields.operator, 'operator'), 'operator', OPERATORS);
  const values = at.items(fields.values, 'values', (item, inItem) => {
    const text = inItem.string(item ?? '');
    if (text !== undefined && !LABEL_VALUE.accepts(text))
      context.drop(inItem, `is not a label value: ${quote(text)}`);
    return text;
  });
  if (written === undefined || operator === undefined) return undefined;
  const needsValues = operator === 'In' || operator === 'NotIn';
  if (needsValues !== values.length > 0) {
    context.drop(
      at.in('values'),
      `must have ${needsValues ? 'one value or more' : 'no values'} for ${operator}`,
    );
  }
  const { source, key } = splitKey(written, at.in('key'), context);
  return { ...makeRequirement(key, operator, values), source, isInMatchLabels: false };
}

function splitKey(
  written: string,
  at: FieldPath,
  context: CiliumPolicyContext,
): { source: string; key: string } {
  const colon = written.indexOf(':');
  const key = written.slice(colon + 1);
  const label = key.startsWith(NAMESPACE_LABEL_PREFIX) ? key.slice(NAMESPACE_LABEL_PREFIX.length) : key;
  if (!LABEL_KEY.accepts(label)) context.drop(at, `has a key that is not a label key: ${quote(written)}`);
  return { source: colon > 0 ? written.slice(0, colon) : 'any', key };
}

/** Whether a requirement reads the labels that come from Kubernetes. A pod has no others. */
export function readsPodLabels({ source }: SourcedRequirement): boolean {
  return source === 'any' || source === 'k8s';
}

/** The pods that meet all requirements of the selector at `at`. */
export function podCondition(
  requirements: readonly SourcedRequirement[],
  at: FieldPath,
  clusterName: string,
): PodCondition {
  return allOf(
    requirements.map((requirement) => {
      const { key, operator, source } = requirement;
      if (!readsPodLabels(requirement)) {
        const message = `selects no pod, since none has a label from the source ${quote(source)}; write k8s:${key}`;
        if (isPositive(operator) && source !== 'reserved') at.note('selects-nothing', message);
        return constantCondition(undefined, requirement);
      }
      if (isPositive(operator) && isFiltered(key)) at.note('selects-nothing', explainFiltered(key));
      return identityCondition(requirement, clusterName);
    }),
  );
}
