import { isFields, NO_FIELDS } from '../../internal/data/values.js';
import { inProgress, type Readiness } from './readiness.js';
import type { Struct } from './struct.js';

/** A condition of a live object, as far as readiness needs it. */
export interface ObservedCondition {
  readonly type: string;
  /** `missing` if it is not there, and `outdated` if it was written for an earlier generation. */
  readonly state: 'true' | 'false' | 'unknown' | 'missing' | 'outdated';
  readonly reason: string;
  /** A sentence such as `Ready is False (NoPods): waiting for pods`. */
  readonly summary: string;
}

/** The condition of one type in the `conditions` of `holder`. Without `generation` it is never `outdated`. */
export function conditionOf(holder: Struct, type: string, generation: number | undefined): ObservedCondition {
  const found = holder
    .uncheckedItems('conditions')
    .find((fields) => isFields(fields) && fields.type === type);
  const { status, reason, message, observedGeneration } = isFields(found) ? found : NO_FIELDS;
  if (found === undefined)
    return { type, state: 'missing', reason: '', summary: `${type} is not reported yet` };
  if (isEarlier(observedGeneration, generation)) {
    const summary = `${type} is for generation ${observedGeneration}, and the object is at ${generation}`;
    return { type, state: 'outdated', reason: '', summary };
  }
  const word = status === 'True' || status === 'False' ? status : 'Unknown';
  const cause = typeof reason === 'string' ? reason : '';
  const detail = typeof message === 'string' && message !== '' ? `: ${message}` : '';
  const summary = `${type} is ${word}${cause && ` (${cause})`}${detail}`;
  return { type, state: STATES[word], reason: cause, summary };
}

/** The first condition for an earlier generation, unless some part of the status is for the present one. */
export function findOutdated(status: Struct, generation: number | undefined): ObservedCondition | undefined {
  const conditions = status.uncheckedItems('conditions').filter(isFields);
  const observed = [
    status.unchecked('observedGeneration'),
    ...conditions.map((each) => each.observedGeneration),
  ];
  if (observed.includes(generation)) return undefined;
  const type = conditions.find((each) => isEarlier(each.observedGeneration, generation))?.type;
  return typeof type === 'string' ? conditionOf(status, type, generation) : undefined;
}

const STATES = { True: 'true', False: 'false', Unknown: 'unknown' } as const;

/** Go clients write 0 for a generation that was never set. */
function isEarlier(observed: unknown, generation: number | undefined): boolean {
  return typeof observed === 'number' && observed > 0 && generation !== undefined && observed < generation;
}

/** `InProgress` unless the condition is true for the object's generation. */
export function waitFor({ type, state, summary }: ObservedCondition): Readiness | undefined {
  if (state === 'true') return undefined;
  return inProgress(state === 'outdated' ? 'GenerationNotObserved' : `Not${type}`, summary);
}
