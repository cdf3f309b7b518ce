import { conditionOf, waitFor } from './conditions.js';
import { current, failed, inProgress, type Readiness, type ReadinessContext } from './readiness.js';

/** How long the scheduler gets to find a node. */
const SCHEDULING_MILLISECONDS = 15_000;

export function checkPod(context: ReadinessContext): Readiness {
  const { status } = context;
  const phase = status.text('phase');
  if (phase === 'Succeeded') return current('Complete', 'the pod has completed');
  if (phase === 'Failed') return failed('PodFailed', status.text('message') || 'the pod has failed');
  return phase === 'Running' ? checkRunningPod(context) : checkPendingPod(context);
}

function checkRunningPod({ status, generation }: ReadinessContext): Readiness {
  const waiting = waitFor(conditionOf(status, 'Ready', generation));
  if (waiting === undefined) return current('Ready', 'the pod is ready');
  const crashing = status
    .items('containerStatuses')
    .filter((container) => container.in('state').in('waiting').text('reason') === 'CrashLoopBackOff')
    .map((container) => container.text('name'));
  if (crashing.length === 0) return waiting;
  return failed('CrashLoopBackOff', `these containers keep crashing: ${crashing.join(', ')}`);
}

function checkPendingPod({ metadata, status, generation, now }: ReadinessContext): Readiness {
  const scheduled = conditionOf(status, 'PodScheduled', generation);
  if (scheduled.state !== 'false' || scheduled.reason !== 'Unschedulable') {
    return inProgress('Pending', 'the pod is not running yet');
  }
  const created = metadata.time('creationTimestamp');
  const isOverdue = now !== undefined && created !== undefined && now - created >= SCHEDULING_MILLISECONDS;
  return (isOverdue ? failed : inProgress)('Unschedulable', scheduled.summary);
}

export function checkJob({ spec, status, generation }: ReadinessContext): Readiness {
  const failure = conditionOf(status, 'Failed', generation);
  if (failure.state === 'true') return failed('JobFailed', failure.summary);
  if (conditionOf(status, 'Complete', generation).state === 'true') {
    return current('Complete', 'the job has completed');
  }
  if (spec.flag('suspend')) return current('Suspended', 'the job is suspended');
  const counts = ['active', 'succeeded', 'failed'].map((name) => `${status.count(name) ?? 0} ${name}`);
  return inProgress('NotComplete', `the job's pods: ${counts.join(', ')}`);
}
