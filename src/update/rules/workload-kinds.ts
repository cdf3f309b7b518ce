import { listAt, objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, type OwnFields } from '../../internal/data/values.js';
import {
  desiredSpec,
  type Exception,
  fixed,
  isSubset,
  type KeepRule,
  type KeepTest,
  type KindRows,
  keepIf,
  keepKeyOrder,
  type Transition,
  unlessOurs,
} from './kind-row.js';

const JOB_LABELS = [
  'controller-uid',
  'job-name',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-name',
];
const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';
/** Kept even if we used to set it: to drop `replicas` is how a workload is handed to an autoscaler. */
const REPLICAS: KeepRule = { path: 'spec.replicas' };
const RESTART: KeepRule = {
  path: 'spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]',
  decide: unlessOurs,
};

export function workloadRows(): KindRows {
  return {
    Deployment: {
      kept: [REPLICAS, RESTART],
      immutable: fixed('spec.selector'),
      dropGenerated: dropAnnotation('deployment.kubernetes.io/revision'),
      apply: { strategyField: 'strategy' },
    },
    DaemonSet: {
      kept: [RESTART, { path: `metadata.annotations["${TEMPLATE_GENERATION}"]`, inApply: 'restored' }],
      immutable: fixed('spec.selector'),
      dropGenerated: dropAnnotation(TEMPLATE_GENERATION),
    },
    StatefulSet: {
      kept: [
        REPLICAS,
        RESTART,
        // The default from 1.37.
        {
          path: 'spec.updateStrategy.rollingUpdate.maxUnavailable',
          decide: ({ live }) => keepIf(live === 1),
          inApply: 'restored',
        },
      ],
      immutable: fixed(
        'spec.selector',
        'spec.serviceName',
        'spec.podManagementPolicy',
        'spec.volumeClaimTemplates',
      ),
      losesData: deletesClaims,
      apply: { strategyField: 'updateStrategy' },
    },
    ReplicaSet: { kept: [REPLICAS], immutable: fixed('spec.selector') },
    ReplicationController: { kept: [REPLICAS] },
    ControllerRevision: { immutable: fixed('data'), adjustBody: keepKeyOrder('data') },
    HorizontalPodAutoscaler: { kept: [{ path: 'spec.metrics', decide: ifOnlyReordered, evenIfSet: true }] },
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
        { path: 'spec.template', unless: isAllowedWhileSuspended },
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

const ifOnlyReordered: KeepTest = ({ desired, live }) =>
  keepIf(
    listAt(desired).length === listAt(live).length && isSubset(desired, live) && isSubset(live, desired),
  );

const ifSelectorIsGenerated: KeepTest = (_, context) => keepIf(!desiredSpec(context).manualSelector);

/** A suspended Job may change where its pods will run, and from 1.36 its containers' resources. */
const isAllowedWhileSuspended: Exception = (before, after, transition) => {
  const fixedPart = (template: unknown): Fields => {
    const spec = objectAt(template, 'spec');
    const affinity = { ...objectAt(spec, 'affinity'), nodeAffinity: null };
    const [containers, initContainers] = ['containers', 'initContainers'].map((name) =>
      objectsAt(spec, name).map((item) =>
        transition.serverMinor >= 36 ? { ...item, resources: null } : item,
      ),
    );
    return {
      metadata: { ...objectAt(template, 'metadata'), labels: null, annotations: null },
      spec: {
        ...spec,
        containers,
        initContainers,
        affinity,
        nodeSelector: null,
        tolerations: null,
        schedulingGates: null,
      },
    };
  };
  return isIdle(transition) && isSame(fixedPart(before), fixedPart(after));
};

/** Before 1.36 the Job must never have started. From then on it may have, once its pods have stopped. */
function isIdle({ live, status, serverMinor }: Transition): boolean {
  if (valueAt(live, 'spec', 'suspend') !== true) return false;
  const neverStarted = isAbsent(valueAt(status, 'startTime'));
  if (serverMinor < 36) return neverStarted;
  const isSuspended = objectsAt(status, 'conditions').some(
    (item) => item.type === 'Suspended' && item.status === 'True',
  );
  return !valueAt(status, 'active') && (neverStarted || isSuspended);
}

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
