import { objectAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, type OwnFields } from '../../internal/data/values.js';
import {
  desiredSpec,
  type Exception,
  fixed,
  type KeepRule,
  type KeepTest,
  type KindRows,
  keepIf,
} from './kind-row.js';

const JOB_LABELS = [
  'controller-uid',
  'job-name',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-name',
];
const REPLICAS: KeepRule = { path: 'spec.replicas' };
const RESTART: KeepRule = { path: 'spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]' };

export function workloadRows(): KindRows {
  return {
    Deployment: {
      kept: [REPLICAS, RESTART],
      immutable: fixed('spec.selector'),
      dropGenerated: dropAnnotation('deployment.kubernetes.io/revision'),
    },
    DaemonSet: {
      kept: [RESTART],
      immutable: fixed('spec.selector'),
      dropGenerated: dropAnnotation('deprecated.daemonset.template.generation'),
    },
    StatefulSet: {
      kept: [REPLICAS, RESTART],
      immutable: fixed(
        'spec.selector',
        'spec.serviceName',
        'spec.podManagementPolicy',
        'spec.volumeClaimTemplates',
      ),
      losesData: deletesClaims,
    },
    ReplicaSet: { kept: [REPLICAS], immutable: fixed('spec.selector') },
    ReplicationController: { kept: [REPLICAS] },
    ControllerRevision: { immutable: fixed('data') },
    Job: {
      kept: [
        { path: 'spec.selector', decide: ifSelectorIsGenerated },
        ...JOB_LABELS.map((key) => ({
          path: `spec.template.metadata.labels["${key}"]`,
          decide: ifSelectorIsGenerated,
        })),
      ],
      immutable: [
        ...fixed('spec.selector', 'spec.completionMode', 'spec.podFailurePolicy', 'spec.successPolicy'),
        ...fixed('spec.backoffLimitPerIndex', 'spec.managedBy'),
        { path: 'spec.template', unless: changesOnlyScheduling },
        { path: 'spec.completions', unless: isElastic },
        {
          path: 'spec.manualSelector',
          unless: (_before, after, { live }) => after === true || hasGeneratedLabels(live),
        },
      ],
      dropGenerated: dropGeneratedSelector,
    },
  };
}

function deletesClaims(statefulSet: Fields): boolean {
  const spec = objectAt(statefulSet, 'spec');
  const whenDeleted = valueAt(spec, 'persistentVolumeClaimRetentionPolicy', 'whenDeleted');
  return whenDeleted === 'Delete' && spec?.volumeClaimTemplates !== undefined;
}

const ifSelectorIsGenerated: KeepTest = (_, context) => keepIf(!desiredSpec(context).manualSelector);

/** A Job that is suspended and has never started may change where its pods will run. */
const changesOnlyScheduling: Exception = (before, after, { live, status }) => {
  const rest = (template: unknown): Fields => {
    const spec = objectAt(template, 'spec');
    const affinity = { ...objectAt(spec, 'affinity'), nodeAffinity: null };
    return {
      metadata: { ...objectAt(template, 'metadata'), labels: null, annotations: null },
      spec: { ...spec, affinity, nodeSelector: null, tolerations: null, schedulingGates: null },
    };
  };
  const isWaiting = valueAt(live, 'spec', 'suspend') === true && isAbsent(valueAt(status, 'startTime'));
  return isWaiting && isSame(rest(before), rest(after));
};

function hasGeneratedLabels(job: Fields): boolean {
  return valueAt(job, 'spec', 'template', 'metadata', 'labels', 'controller-uid') !== undefined;
}

/** An indexed Job may change `completions` together with `parallelism`. */
const isElastic: Exception = (_before, after, { body }) =>
  valueAt(body, 'spec', 'completionMode') === 'Indexed' && valueAt(body, 'spec', 'parallelism') === after;

function dropAnnotation(key: string): (desired: OwnFields) => void {
  return (desired) => dropKeys(objectAt(desired, 'metadata'), 'annotations', [key]);
}

function dropGeneratedSelector(desired: OwnFields): void {
  const spec = objectAt(desired, 'spec');
  if (spec === undefined || spec.manualSelector) return;
  if (!JOB_LABELS.some((key) => valueAt(spec, 'selector', 'matchLabels', key))) return;
  delete spec.selector;
  dropKeys(objectAt(desired, 'metadata'), 'labels', JOB_LABELS);
  dropKeys(objectAt(spec, 'template', 'metadata'), 'labels', JOB_LABELS);
}

function dropKeys(holder: OwnFields | undefined, name: string, keys: readonly string[]): void {
  const map = objectAt(holder, name);
  if (holder === undefined || map === undefined || !keys.some((key) => key in map)) return;
  for (const key of keys) delete map[key];
  if (Object.keys(map).length === 0) delete holder[name];
}
