import { conditionOf, waitFor } from './conditions.js';
import { current, failed, inProgress, type Readiness } from './readiness.js';
import type { ReadinessContext, Section } from './section.js';

export function checkGatewayClass({ status, generation }: ReadinessContext): Readiness {
  return checkConditions([status], ['Accepted'], generation);
}

/** Also for a ListenerSet. */
export function checkGateway({ status, generation }: ReadinessContext): Readiness {
  return checkConditions([status], ['Accepted', 'Programmed'], generation);
}

export function checkRoute({ metadata, spec, status, generation }: ReadinessContext): Readiness {
  const namespace = metadata.text('namespace') || 'default';
  const nameOf = (reference: Section): string | undefined => {
    const name = reference.text('name');
    return name && `${reference.text('namespace') || namespace}/${name}`;
  };
  const wanted = new Set(spec.items('parentRefs').map(nameOf));
  const entries = status.items('parents').filter((entry) => {
    // The entry of a parent that was taken out of the spec stays for good if its controller is gone.
    const name = nameOf(entry.in('parentRef'));
    return !name || wanted.has(name) || conditionOf(entry, 'Accepted', generation).state !== 'outdated';
  });
  const readiness = checkConditions(entries, ['Accepted', 'ResolvedRefs'], generation);
  const answered = new Set(entries.map((entry) => nameOf(entry.in('parentRef'))));
  const silent = answered.has(undefined) ? undefined : [...wanted].find((name) => !answered.has(name));
  return silent && readiness.status === 'Current'
    ? inProgress('NotAccepted', `the parent ${silent} has not reported yet`)
    : readiness;
}

export function checkPolicy({ status, generation }: ReadinessContext): Readiness {
  return checkConditions(status.items('ancestors'), ['Accepted'], generation);
}

/** Every holder must have each type true. One refusal is a failure, whatever the others say. */
function checkConditions(
  holders: readonly Section[],
  types: readonly string[],
  generation: number | undefined,
): Readiness {
  if (holders.length === 0) return inProgress('NotAccepted', 'no controller has reported yet');
  const conditions = holders.flatMap((holder) => types.map((type) => conditionOf(holder, type, generation)));
  const refusal = conditions.find(
    ({ type, state, reason }) => type === 'Accepted' && state === 'false' && reason !== 'Pending',
  );
  if (refusal) return failed('NotAccepted', refusal.summary);
  const waiting = conditions.find(({ state }) => state !== 'true');
  return (waiting && waitFor(waiting)) ?? current('Ready', `these conditions are true: ${types.join(', ')}`);
}
