import { listAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import {
  type Exception,
  ifUnowned,
  isSubset,
  type KeepTest,
  type KindRow,
  keepIf,
  unlessOurs,
  where,
} from './kind-row.js';

export function podRow(): KindRow {
  return {
    kept: [
      { path: 'spec.serviceAccountName', decide: ({ live }) => keepIf(live === 'default') },
      { path: 'spec.serviceAccount', decide: ({ live }) => keepIf(live === 'default') },
      { path: 'spec.volumes[*]', decide: where('name', /^kube-api-access-/) },
      { path: 'spec.*[*].volumeMounts[*]', decide: where('name', /^kube-api-access-/) },
      { path: 'spec.tolerations[*]', decide: where('key', /^node\.kubernetes\.io\//) },
      { path: 'spec.priority' },
      { path: 'spec.preemptionPolicy' },
      { path: 'spec.overhead' },
      { path: 'spec.priorityClassName', decide: ifUnowned },
      { path: 'spec.nodeName', decide: unlessOurs },
      { path: 'spec.imagePullSecrets[*]', decide: unlessOurs },
      { path: 'spec.*[*].resources.*.*', decide: unlessOurs },
      { path: 'spec.ephemeralContainers' },
      { path: 'spec.affinity.*.*[*].labelSelector.matchExpressions[*]', decide: isFromLabelKeys },
      {
        path: 'spec.affinity.*.*[*].podAffinityTerm.labelSelector.matchExpressions[*]',
        decide: isFromLabelKeys,
      },
      {
        path: 'spec.topologySpreadConstraints[*].labelSelector.matchExpressions[*]',
        decide: isFromLabelKeys,
      },
      // Do not put back a scheduling gate that was removed.
      { path: 'spec.schedulingGates', decide: ({ live }) => keepIf(live === undefined), evenIfSet: true },
    ],
    immutable: [
      {
        path: 'spec.*',
        except: [
          'containers',
          'initContainers',
          'activeDeadlineSeconds',
          'tolerations',
          'schedulingGates',
          'nodeSelector',
          'affinity',
        ],
      },
      { path: 'spec.containers', unless: hasSameLength },
      { path: 'spec.containers[*].*', except: ['image'] },
      { path: 'spec.initContainers', unless: hasSameLength },
      { path: 'spec.initContainers[*].*', except: ['image'] },
      {
        path: 'spec.activeDeadlineSeconds',
        unless: (before, after) => isAbsent(before) || Number(after) < Number(before),
      },
      { path: 'spec.tolerations', unless: onlyAddsTolerations },
      { path: 'spec.schedulingGates', unless: (before, after) => isSubset(after, before) },
      { path: 'spec.nodeSelector', unless: narrowsNodeSelector },
      {
        path: 'spec.affinity',
        unless: (before, after, transition) =>
          isGated(before, after, transition) || (isFields(before) && isFields(after)),
      },
      { path: 'spec.affinity.*', except: ['nodeAffinity'] },
      { path: 'spec.affinity.nodeAffinity', unless: narrowsNodeAffinity },
    ],
  };
}

/** The server adds an expression to a term's selector for each of its `matchLabelKeys` and `mismatchLabelKeys`. */
const isFromLabelKeys: KeepTest = ({ live, parent }) => {
  const term = parent?.parent?.parent?.live;
  const keys = listAt(term, 'matchLabelKeys').concat(listAt(term, 'mismatchLabelKeys'));
  return keepIf(keys.includes(valueAt(live, 'key')));
};

const hasSameLength: Exception = (before, after) => listAt(before).length === listAt(after).length;

const onlyAddsTolerations: Exception = (before, after) => {
  const withoutSeconds = (list: unknown): Fields[] =>
    objectsAt(list).map((item) => ({ ...item, tolerationSeconds: null }));
  return isSubset(withoutSeconds(before), withoutSeconds(after));
};

const isGated: Exception = (_before, _after, { live }) => listAt(live, 'spec', 'schedulingGates').length > 0;

/** A pod with a scheduling gate may add node requirements, but not remove or change any. */
const narrowsNodeSelector: Exception = (before, after, transition) =>
  isGated(before, after, transition) && isSubset(Object.entries(before ?? {}), Object.entries(after ?? {}));

const narrowsNodeAffinity: Exception = (before, after, transition) => {
  const [old, next] = [before, after].map((affinity) =>
    listAt(affinity, 'requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms'),
  ) as [unknown[], unknown[]];
  const extendsTerm = (term: unknown, index: number): boolean =>
    ['matchExpressions', 'matchFields'].every((field) =>
      isSame(listAt(term, field), listAt(next[index], field).slice(0, listAt(term, field).length)),
    );
  const isNarrower = old.length === 0 || (old.length === next.length && old.every(extendsTerm));
  return isGated(before, after, transition) && isNarrower;
};
