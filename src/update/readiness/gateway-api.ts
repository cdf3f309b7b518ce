import { joinKey } from '../../internal/kube/kinds.js';
import { mayBeSame } from '../../internal/read/uid.js';
import { conditionOf, waitFor } from './conditions.js';
import { current, failed, inProgress, type Readiness, type ReadinessContext } from './readiness.js';
import type { Struct } from './struct.js';

export function checkGatewayClass({ status, generation }: ReadinessContext): Readiness {
  return checkConditions([status], ['Accepted'], generation);
}

/** Also for a ListenerSet. */
export function checkGateway({ status, generation }: ReadinessContext): Readiness {
  return checkConditions([status], ['Accepted', 'Programmed'], generation);
}

export function checkRoute({ metadata, spec, status, generation }: ReadinessContext): Readiness {
  const namespace = metadata.text('namespace') || 'default';
  const parents = spec.items('parentRefs').map((reference) => readParent(reference, namespace));
  const reports = status
    .items('parents')
    .map((entry) => ({ entry, parent: readParent(entry.in('parentRef'), namespace) }))
    .filter(
      // The entry of a parent that was taken out of the spec stays for good if its controller is gone.
      ({ entry, parent }) =>
        parents.some((wanted) => mayBeSameParent(wanted, parent)) ||
        conditionOf(entry, 'Accepted', generation).state !== 'outdated',
    );
  const readiness = checkConditions(
    reports.map(({ entry }) => entry),
    ['Accepted', 'ResolvedRefs'],
    generation,
  );
  const unreported = parents.findIndex(
    (wanted) => !reports.some(({ parent }) => mayBeSameParent(wanted, parent)),
  );
  return unreported >= 0 && readiness.status === 'Current'
    ? inProgress('NotAccepted', `the parent at spec.parentRefs[${unreported}] has not reported yet`)
    : readiness;
}

interface Parent {
  /** `Kind/namespace/name`. */
  readonly key: string | undefined;
  readonly sectionName: string | undefined;
  readonly port: string | undefined;
}

function readParent(reference: Struct, routeNamespace: string): Parent {
  const name = reference.text('name');
  const namespace = reference.text('namespace') || routeNamespace;
  return {
    key: name ? joinKey(reference.text('kind') || 'Gateway', namespace, name) : undefined,
    sectionName: reference.text('sectionName'),
    port: reference.count('port')?.toString(),
  };
}

/** A part that either reference leaves out matches any value, since not every controller repeats it. */
function mayBeSameParent(a: Parent, b: Parent): boolean {
  return mayBeSame(a.key, b.key) && mayBeSame(a.sectionName, b.sectionName) && mayBeSame(a.port, b.port);
}

export function checkPolicy({ status, generation }: ReadinessContext): Readiness {
  return checkConditions(status.items('ancestors'), ['Accepted'], generation);
}

/** Each of `types` must be true in each of `statuses`. One false `Accepted` is a failure, whatever the rest say. */
function checkConditions(
  statuses: readonly Struct[],
  types: readonly string[],
  generation: number | undefined,
): Readiness {
  if (statuses.length === 0) return inProgress('NotAccepted', 'no controller has reported yet');
  const conditions = statuses.flatMap((status) => types.map((type) => conditionOf(status, type, generation)));
  const refusal = conditions.find(
    ({ type, state, reason }) => type === 'Accepted' && state === 'false' && reason !== 'Pending',
  );
  if (refusal) return failed('NotAccepted', refusal.summary);
  const waiting = conditions.find(({ state }) => state !== 'true');
  return (waiting && waitFor(waiting)) ?? current('Ready', `these conditions are true: ${types.join(', ')}`);
}
