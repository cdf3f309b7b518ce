import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { isPositive } from '../../labels/internal.js';
import { DIRECTIONS, type Subject, selectionsWhere } from '../../policy/internal.js';
import { everyPodFor } from '../shared/policy-scope.js';
import type { CiliumPolicyContext } from './context.js';
import { NAMESPACE_KEY } from './identity.js';
import { podCondition, readCiliumSelector, type SourcedRequirement } from './read-selector.js';

/** `spec`, or an entry of `specs`. Each stands alone. */
export interface Spec {
  /** `undefined` if it is not an object. */
  readonly fields: Fields | undefined;
  readonly at: FieldPath;
  readonly subjects: readonly Subject[];
}

/** Reads the specs of a policy as far as the pods that each selects. */
export function readSpecs(context: CiliumPolicyContext): Spec[] {
  const { at, fields } = context.object;
  const readSpec = (value: unknown, inSpec: FieldPath): Spec => {
    const spec = inSpec.fields(value ?? NO_FIELDS);
    const subjects = spec && readSubjects(spec, inSpec, context);
    return { fields: spec, at: inSpec, subjects: subjects ?? invalidSubjects(inSpec, context) };
  };
  const specs = isAbsent(fields.spec) ? [] : [readSpec(fields.spec, at.in('spec'))];
  const inSpecs = at.in('specs');
  const list = at.attempt(() => inSpecs.list(fields.specs));
  if (list === undefined)
    return [...specs, { fields: undefined, at: inSpecs, subjects: invalidSubjects(inSpecs, context) }];
  if (specs.length + list.length === 0) context.drop(at.in('spec'), 'is missing, and so is specs');
  return specs.concat(Array.from(list, (item, index) => readSpec(item, inSpecs.in(index))));
}

/** Gives `undefined` if there is a mistake. */
function readSubjects(spec: Fields, at: FieldPath, context: CiliumPolicyContext): Subject[] | undefined {
  const { endpointSelector, nodeSelector } = spec;
  if (isAbsent(endpointSelector) === isAbsent(nodeSelector)) {
    return context.drop(at, 'must have exactly one of endpointSelector and nodeSelector');
  }
  if (isAbsent(endpointSelector)) return readHostPolicy(spec, at.in('nodeSelector'), context);

  const inSelector = at.in('endpointSelector');
  const written = readCiliumSelector(endpointSelector, inSelector, context);
  if (written === undefined) return undefined;
  listEntitySubjects(written, spec, inSelector, context);
  const { namespace, clusterName } = context;
  // Cilium sets this entry of matchLabels to the policy's namespace, whatever it was.
  const requirements = written.filter(
    ({ source, key, isInMatchLabels }) =>
      namespace === undefined || source !== 'k8s' || key !== NAMESPACE_KEY || !isInMatchLabels,
  );
  const { path } = inSelector;
  const condition = podCondition(requirements, inSelector, clusterName);
  return selectionsWhere(condition, namespace).map(({ namespaces, pods, where }) => ({
    namespaces,
    pods,
    where,
    path,
    valid: true,
  }));
}

function readHostPolicy(spec: Fields, at: FieldPath, context: CiliumPolicyContext): Subject[] | undefined {
  if (context.namespace !== undefined)
    return context.drop(at, 'is allowed only in a CiliumClusterwideNetworkPolicy');
  readCiliumSelector(spec.nodeSelector, at, context);
  const message = "makes this a host policy, which is not modelled; it could change a node's traffic";
  context.unmodelled.add('unmodelled-field', at, message, {
    value: spec,
    sides: { ends: 'nodes', directions: DIRECTIONS },
  });
  return [];
}

/** A clusterwide policy can also select Cilium's ingress proxy and its health endpoint. */
function listEntitySubjects(
  requirements: readonly SourcedRequirement[],
  spec: Fields,
  at: FieldPath,
  context: CiliumPolicyContext,
): void {
  for (const { source, key, operator } of requirements) {
    if (source !== 'reserved' || !isPositive(operator) || context.namespace !== undefined) continue;
    if (key !== 'ingress' && key !== 'health') continue;
    const message = `selects the entity ${key}, whose own policies are not modelled`;
    context.unmodelled.add('unmodelled-field', at, message, {
      value: spec,
      sides: { ends: key, directions: DIRECTIONS },
    });
  }
}

/** A subject that cannot be read stands for every pod that the policy could select. */
function invalidSubjects(at: FieldPath, { object }: CiliumPolicyContext): Subject[] {
  return [{ ...everyPodFor(object), path: at.path, valid: false }];
}
