// The kinds that keep a number of pods running.
import { conditionOf, waitFor } from './conditions.js';
import { current, failed, inProgress, type Readiness, type ReadinessContext } from './readiness.js';
import type { Struct } from './struct.js';

/** With this `progressDeadlineSeconds`, the controller writes no `Progressing` condition. */
const NO_DEADLINE = 2 ** 31 - 1;

export function checkDeployment({ spec, status, generation }: ReadinessContext): Readiness {
  const progressing = conditionOf(status, 'Progressing', generation);
  if (progressing.reason === 'ProgressDeadlineExceeded')
    return failed(progressing.reason, progressing.summary);
  const wanted = spec.count('replicas') ?? 1;
  const hasDeadline = (spec.count('progressDeadlineSeconds') ?? NO_DEADLINE) !== NO_DEADLINE;
  const isRolledOut = progressing.state === 'true' && progressing.reason === 'NewReplicaSetAvailable';
  return (
    tooFew(status, 'replicas', 'created', wanted) ??
    tooFew(status, 'updatedReplicas', 'updated', wanted) ??
    tooMany(status, wanted) ??
    tooFew(status, 'availableReplicas', 'available', wanted) ??
    tooFew(status, 'readyReplicas', 'ready', wanted) ??
    (hasDeadline && !isRolledOut ? inProgress('RollingOut', progressing.summary) : undefined) ??
    waitFor(conditionOf(status, 'Available', generation)) ??
    allReady(wanted)
  );
}

export function checkStatefulSet({ spec, status }: ReadinessContext): Readiness {
  const strategy = spec.in('updateStrategy');
  if (strategy.text('type') === 'OnDelete') {
    return current('OnDelete', 'its pods are updated only when they are deleted');
  }
  const wanted = spec.count('replicas') ?? 1;
  return (
    tooFew(status, 'replicas', 'created', wanted) ??
    tooFew(status, 'readyReplicas', 'ready', wanted) ??
    tooMany(status, wanted) ??
    checkRevision(status, wanted, strategy.in('rollingUpdate').count('partition')) ??
    allReady(wanted)
  );
}

/** With a partition, only the pods from that ordinal on get the new revision. */
function checkRevision(status: Struct, wanted: number, partition: number | undefined): Readiness | undefined {
  if (partition !== undefined) return tooFew(status, 'updatedReplicas', 'updated', wanted - partition);
  const hasOneRevision = (status.text('currentRevision') ?? '') === (status.text('updateRevision') ?? '');
  return hasOneRevision && (status.count('currentReplicas') ?? 0) >= wanted
    ? undefined
    : inProgress('RollingOut', 'not every pod has the latest revision');
}

export function checkDaemonSet({ status, generation }: ReadinessContext): Readiness {
  const wanted = status.count('desiredNumberScheduled');
  // A new DaemonSet's counts are all 0, which would read as ready.
  if (wanted === undefined || generation === undefined || status.count('observedGeneration') === undefined) {
    return inProgress('GenerationNotObserved', 'its controller has not seen it yet');
  }
  return (
    tooFew(status, 'currentNumberScheduled', 'created', wanted) ??
    tooFew(status, 'updatedNumberScheduled', 'updated', wanted) ??
    tooFew(status, 'numberAvailable', 'available', wanted) ??
    tooFew(status, 'numberReady', 'ready', wanted) ??
    allReady(wanted)
  );
}

export function checkReplicaSet({ spec, status, generation }: ReadinessContext): Readiness {
  const failure = conditionOf(status, 'ReplicaFailure', generation);
  if (failure.state === 'true') return inProgress('ReplicaFailure', failure.summary);
  const wanted = spec.count('replicas') ?? 1;
  return (
    tooFew(status, 'fullyLabeledReplicas', 'created', wanted) ??
    tooFew(status, 'availableReplicas', 'available', wanted) ??
    tooFew(status, 'readyReplicas', 'ready', wanted) ??
    tooMany(status, wanted) ??
    allReady(wanted)
  );
}

const REASONS = {
  created: 'TooFewReplicas',
  updated: 'TooFewUpdated',
  available: 'TooFewAvailable',
  ready: 'TooFewReady',
} as const;

function tooFew(
  status: Struct,
  field: string,
  state: keyof typeof REASONS,
  wanted: number,
): Readiness | undefined {
  const count = status.count(field) ?? 0;
  return count < wanted ? inProgress(REASONS[state], `${count} of ${wanted} pods are ${state}`) : undefined;
}

function tooMany(status: Struct, wanted: number): Readiness | undefined {
  const count = status.count('replicas') ?? 0;
  return count > wanted
    ? inProgress('TooManyReplicas', `it has ${count} pods and wants ${wanted}`)
    : undefined;
}

function allReady(wanted: number): Readiness {
  return current('Ready', `${wanted} of ${wanted} pods are ready`);
}
