import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { groupOf } from '../../internal/kube/kinds.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { readOptions } from '../../internal/read/arguments.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { atNamedObject } from '../../internal/read/input-object.js';
import { isList } from '../../internal/read/lists.js';
import { Problems } from '../../internal/read/problems.js';
import { explainReply } from '../../internal/read/replies.js';
import { readLiveObject } from '../read/pair.js';
import { conditionOf, findOutdated, waitFor } from './conditions.js';
import { findReadinessRule } from './kind-rules.js';
import {
  current,
  failed,
  inProgress,
  type Readiness,
  type ReadinessContext,
  type ReadinessOptions,
} from './readiness.js';
import { Struct } from './struct.js';

/**
 * Whether a live object has reached the state that its spec asks for, going by its status. A kind that has
 * no rule of its own follows its `Ready` condition, and is `Current` if it has none.
 *
 * @example checkReadiness({ kind: 'PersistentVolumeClaim', status: { phase: 'Pending' } }).status // 'InProgress'
 */
export function checkReadiness(live: KubeObject | null | undefined, options?: ReadinessOptions): Readiness {
  const now = readOptions(options, (fields, at) => at.time(fields.now, 'now'));
  if (isAbsent(live)) return { status: 'NotFound', reason: 'NotFound', message: 'the object does not exist' };
  const problems = new Problems();
  const at = new Input(problems, live).at.in('live');
  const fields = readLiveObject(live, at);
  const readiness = fields && readinessOf(fields, now, at);
  if (readiness === undefined || problems.found.length > 0) throw new InvalidInputError(problems.found);
  return readiness;
}

function readinessOf(fields: Fields, now: number | undefined, at: FieldPath): Readiness | undefined {
  // A failed reply or a list has no rule and no `Ready` condition, so it would read as `Current`.
  const advice = explainReply(fields) ?? (isList(fields) ? 'is a list; pass each of its .items' : undefined);
  if (advice !== undefined) return at.report('wrapper', advice);
  const kind = at.string(fields.kind, 'kind');
  const apiVersion = at.string(fields.apiVersion, 'apiVersion');
  if (!kind) {
    return at.in('kind').report('missing-kind', 'is required: items of a list reply have none, so add it');
  }
  const namespaced = isFields(fields.metadata) && Boolean(fields.metadata.namespace);
  const object = new Struct(fields, atNamedObject(fields, { kind, namespaced }, at));
  const metadata = object.in('metadata');
  if (metadata.time('deletionTimestamp') !== undefined) {
    return { status: 'Terminating', reason: 'Terminating', message: 'the object is being deleted' };
  }
  const rule = findReadinessRule(kind, apiVersion ? groupOf(apiVersion) : undefined);
  // A custom resource's spec and status may be of any type.
  const part = (name: string): Struct =>
    rule || isFields(fields[name]) ? object.in(name) : new Struct(undefined, at);
  const generation = metadata.count('generation');
  const context = { metadata, spec: part('spec'), status: part('status'), generation, now };
  return checkAnyKind(context) ?? (rule ?? followReadyCondition)(context);
}

/** What holds for every kind, before its own rule. */
function checkAnyKind({ status, generation }: ReadinessContext): Readiness | undefined {
  const observed = status.unchecked('observedGeneration');
  if (typeof observed === 'number' && generation !== undefined && observed !== generation) {
    const message = `the status is for generation ${observed}, and the object is at ${generation}`;
    return inProgress('GenerationNotObserved', message);
  }
  const reconciling = conditionOf(status, 'Reconciling', undefined);
  if (reconciling.state === 'true') return inProgress('Reconciling', reconciling.summary);
  if (conditionOf(status, 'Stalled', undefined).state !== 'true') return undefined;
  // If it stalled at an earlier generation, the new one may succeed.
  const stalled = conditionOf(status, 'Stalled', generation);
  return waitFor(stalled) ?? failed('Stalled', stalled.summary);
}

function followReadyCondition({ status, generation }: ReadinessContext): Readiness {
  const ready = conditionOf(status, 'Ready', generation);
  if (ready.state !== 'missing') return waitFor(ready) ?? current('Ready', ready.summary);
  const outdated = findOutdated(status, generation);
  return (
    (outdated && waitFor(outdated)) ?? current('Exists', 'the object exists, and has no Ready condition')
  );
}
