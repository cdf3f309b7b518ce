import { quote } from '../../internal/data/describe.js';
import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import { groupOf } from '../../internal/kube/kinds.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { PlanContext } from './plan-context.js';

export function isController(reference: unknown): boolean {
  return valueAt(reference, 'controller') === true;
}

/** Throws if each object has a controller, the two differ, and the live one is not from a write of ours. */
export function refuseOtherController(context: PlanContext): void {
  const { root, pair } = context;
  const [desired, live] = [root.desired, root.live].map((object) => objectAt(object, 'metadata'));
  const [ours, theirs] = [listAt(desired, 'ownerReferences'), listAt(live, 'ownerReferences')];
  const [ourIndex, theirIndex] = [ours.findIndex(isController), theirs.findIndex(isController)];
  if (ourIndex < 0 || theirIndex < 0) return;
  const reference = root
    .field('metadata', desired, live)
    .field('ownerReferences', ours, theirs)
    .item(ourIndex, theirIndex);
  if (nameOf(reference.desired) === nameOf(reference.live) || isFromOurWrite(reference, context)) return;

  const message = `names the controller ${quote(nameOf(reference.desired))}, but ${quote(nameOf(reference.live))} controls the live object; choose another name, or remove that owner reference first`;
  pair.at.in('metadata').in('ownerReferences').in(ourIndex).report('other-controller', message);
  pair.at.input.problems.settle();
}

/** `Kind.group/name`. A new version or uid does not make it another controller. */
function nameOf(reference: unknown): string {
  const { apiVersion, kind, name } = objectAt(reference) ?? {};
  const group = groupOf(String(apiVersion));
  return `${kind}${group && '.'}${group}/${name}`;
}

/** managedFields comes first where the caller gave a name: another program may have written the stamp. */
function isFromOurWrite(
  reference: FieldPair,
  { lastWrite, settings, hasManagedFields }: PlanContext,
): boolean {
  if (settings.fieldManager === undefined || !hasManagedFields) return lastWrite.setEntry(reference);
  return reference.owners.some((owner) => lastWrite.isOurs(owner));
}
