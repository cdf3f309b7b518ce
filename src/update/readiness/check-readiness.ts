import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { groupOf } from '../../internal/kube/kinds.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { readOptions } from '../../internal/read/arguments.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { atNamedObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { readLiveObject } from '../read/pair.js';
import { conditionOf, waitFor } from './conditions.js';
import { findReadinessRule } from './kind-rules.js';
import { current, failed, inProgress, type Readiness, type ReadinessOptions } from './readiness.js';
import { type ReadinessContext, Section } from './section.js';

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

function readinessOf(fields: Fields, now: number | undefined, unnamed: FieldPath): Readiness | undefined {
  const kind = unnamed.string(fields.kind, 'kind');
  const apiVersion = unnamed.string(fields.apiVersion, 'apiVersion');
  if (!kind) {
    return unnamed
      .in('kind')
      .report('missing-kind', 'is required: items of a list reply have none, so add it');
  }
  const namespaced = isFields(fields.metadata) && Boolean(fields.metadata.namespace);
  const object = new Section(fields, atNamedObject(fields, { kind, namespaced }, unnamed));
  const metadata = object.in('metadata');
  if (metadata.time('deletionTimestamp') !== undefined) {
    return { status: 'Terminating', reason: 'Terminating', message: 'the object is being deleted' };
  }
  const rule = findReadinessRule(kind, apiVersion ? groupOf(apiVersion) : undefined);
  // A custom resource's spec and status may be of any type.
  const part = (name: string): Section =>
    rule || isFields(fields[name]) ? object.in(name) : new Section(undefined, unnamed);
  const generation = metadata.count('generation');
  const context = { metadata, spec: part('spec'), status: part('status'), generation, now };
  return checkAnyKind(context) ?? (rule ?? followReadyCondition)(context);
}

/** What holds for every kind, before its own rule. */
function checkAnyKind({ status, generation }: ReadinessContext): Readiness | undefined {
  const observed = status.loose('observedGeneration');
  if (typeof observed === 'number' && generation !== undefined && observed !== generation) {
    const message = `the status is for generation ${observed}, and the object is at ${generation}`;
    return inProgress('GenerationNotObserved', message);
  }
  const reconciling = conditionOf(status, 'Reconciling', undefined);
  if (reconciling.state === 'true') return inProgress('Reconciling', reconciling.summary);
  if (conditionOf(status, 'Stalled', undefined).state !== 'true') return undefined;
  const stalled = conditionOf(status, 'Stalled', generation);
  return waitFor(stalled) ?? failed('Stalled', stalled.summary);
}

function followReadyCondition({ status, generation }: ReadinessContext): Readiness {
  const ready = conditionOf(status, 'Ready', generation);
  if (ready.state === 'missing') return current('Exists', 'the object exists, and has no Ready condition');
  return waitFor(ready) ?? current('Ready', ready.summary);
}
