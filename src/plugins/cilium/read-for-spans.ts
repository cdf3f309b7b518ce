import type { InputObject } from '../../internal/read/input-object.js';
import { fixedSubjects, readSubject, type SpanInput, type UnmodelledList } from '../../policy/internal.js';
import { CiliumPolicyContext } from './context.js';
import { identitySelections } from './identity.js';
import { listIfUnsupported } from './kubernetes-policies.js';
import { readSpecs } from './read-subjects.js';
import { CIDR_GROUP_KIND } from './references.js';

/** Reads no rules. So a policy that Cilium drops for a mistake in a rule still has its span. */
export function readForSpans(
  object: InputObject,
  clusterName: string,
  unmodelled: UnmodelledList,
): SpanInput | undefined {
  const { at, fields, info } = object;
  if (info.kind === CIDR_GROUP_KIND) return undefined;
  if (info.field !== 'vendorObjects') {
    const subject = readSubject(object, at.fields(fields.spec, 'spec'), at.in('spec'));
    return fixedSubjects(
      listIfUnsupported(object, unmodelled) ? [] : identitySelections(subject, clusterName),
    );
  }
  const context = new CiliumPolicyContext(object, clusterName);
  const specs = readSpecs(context);
  return fixedSubjects(context.finish(unmodelled) ? specs.flatMap(({ subjects }) => subjects) : []);
}
