import { listAt, objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, isFields, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import {
  type Exception,
  ifUnowned,
  isSubset,
  type KeepRule,
  type KeepTest,
  type KindRow,
  keepIf,
  matches,
  unlessOurs,
  where,
} from './kind-row.js';

/** Do not put back a scheduling gate that was removed. */
const LIFTED_GATE: Omit<KeepRule, 'path'> = {
  decide: ({ live }) => keepIf(live === undefined),
  evenIfSet: true,
  inApply: 'ignored',
};

export function podRow(): KindRow {
  return {
    kept: [
      { path: 'spec.serviceAccountName', decide: ({ live }) => keepIf(live === 'default') },
      { path: 'spec.serviceAccount', decide: ({ live }) => keepIf(live === 'default') },
      { path: 'spec.volumes[*]', decide: where('name', /^kube-api-access-/) },
      { path: 'spec.*[*].volumeMounts[*]', decide: where('name', /^kube-api-access-/) },
      { path: 'spec.tolerations[*]', decide: keepsToleration, inApply: 'restored' },
      { path: 'spec.priority' },
      { path: 'spec.preemptionPolicy' },
      { path: 'spec.overhead' },
      { path: 'spec.priorityClassName', decide: ifUnowned },
      { path: 'spec.nodeName', decide: unlessOurs },
      { path: 'spec.imagePullSecrets[*]', decide: unlessOurs },
      { path: 'spec.*[*].resources.*.*', decide: unlessOurs },
      // From 1.37 the server fills these in after admission, so their values can differ from our defaults.
      { path: 'spec.resources.*.*', decide: unlessOurs },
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
      { path: 'spec.schedulingGates', ...LIFTED_GATE },
      { path: 'spec.schedulingGates[*]', ...LIFTED_GATE },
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
    apply: { adjustBody: addLabelKeyExpressions },
  };
}

/** The list is atomic, so managedFields cannot show who added an item. Its content must. */
const keepsToleration: KeepTest = (item, context) => {
  if (!matches(item, 'key', /^node\.kubernetes\.io\//)) return undefined;
  const mayBeOurs = context.wasOurs(item) || (context.hasChanged && !context.isUnowned(item));
  const isFromAdmission = isDefaultToleration(item.live)
    ? valueAt(item.live, 'tolerationSeconds') === 300
    : matches(item, 'key', /\/memory-pressure$/);
  return keepIf(!mayBeOurs || isFromAdmission);
};

/** Admission adds these two to every pod that lacks them, at each write. */
function isDefaultToleration(toleration: unknown): boolean {
  const { key, operator, effect } = objectAt(toleration) ?? NO_FIELDS;
  const isKnown = key === 'node.kubernetes.io/not-ready' || key === 'node.kubernetes.io/unreachable';
  return isKnown && operator === 'Exists' && effect === 'NoExecute';
}

/** The server adds an expression to a term's selector for each of its `matchLabelKeys` and `mismatchLabelKeys`. */
const isFromLabelKeys: KeepTest = ({ live, parent }) =>
  keepIf(hasLabelKey(parent?.parent?.parent?.live, live));

function hasLabelKey(term: unknown, expression: unknown): boolean {
  const keys = listAt(term, 'matchLabelKeys').concat(listAt(term, 'mismatchLabelKeys'));
  return keys.includes(valueAt(expression, 'key'));
}

/** A selector is atomic and immutable, so the server refuses an apply that lacks the expressions it added. */
function addLabelKeyExpressions(body: OwnFields, live: Fields | undefined): void {
  const liveTerms = selectorTerms(live);
  for (const [index, term] of selectorTerms(body).entries()) {
    const selector = objectAt(term, 'labelSelector');
    const ours = listAt(selector, 'matchExpressions');
    const added = listAt(liveTerms[index], 'labelSelector', 'matchExpressions').filter(
      (expression) => hasLabelKey(term, expression) && !isSubset([expression], ours),
    );
    if (selector && added.length > 0) selector.matchExpressions = ours.concat(added);
  }
}

/** A pod's affinity terms and topology spread constraints. */
function selectorTerms(pod: Fields | undefined): readonly unknown[] {
  const termsOf = (affinity: unknown): unknown[] => [
    ...listAt(affinity, 'requiredDuringSchedulingIgnoredDuringExecution'),
    ...listAt(affinity, 'preferredDuringSchedulingIgnoredDuringExecution').map((item) =>
      valueAt(item, 'podAffinityTerm'),
    ),
  ];
  return ['podAffinity', 'podAntiAffinity']
    .flatMap((name) => termsOf(valueAt(pod, 'spec', 'affinity', name)))
    .concat(listAt(pod, 'spec', 'topologySpreadConstraints'));
}

const hasSameLength: Exception = (before, after) => listAt(before).length === listAt(after).length;

const onlyAddsTolerations: Exception = (before, after) => {
  const withoutSeconds = (list: unknown): Fields[] =>
    objectsAt(list).map((item) => ({ ...item, tolerationSeconds: null }));
  return isSubset(
    withoutSeconds(before).filter((item) => !isDefaultToleration(item)),
    withoutSeconds(after),
  );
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
