import { InvalidInputError } from '../../internal/read/errors.js';
import type { Compiled } from '../connections/compiled.js';
import { ModelLogic } from './rules/model-logic.js';
import { readEnds, readStrictly } from './sets/read-set.js';
import { resolvePods } from './sets/resolve-set.js';
import type { ConnectionCondition, End } from './space/conditions.js';
import { Prover } from './space/prover.js';
import { Space } from './space/space.js';

/** One model, ready to be asked about some connections. */
export interface Question {
  readonly space: Space;
  readonly verdicts: ModelLogic;
  readonly prover: Prover;
}

/**
 * Throws `empty-set` at `path` if no connection meets the condition, since anything holds for all of none.
 */
export function ask(model: Compiled, condition: ConnectionCondition, path: string): Question {
  const space = new Space([model], condition);
  const formula = space.formulaOf(condition);
  const verdicts = new ModelLogic(space, model);
  const prover = new Prover(space);
  if (prover.isPossible([formula])) return { space, verdicts, prover };
  const message =
    "has no possible connection; look for fields that contradict each other, a Namespace's labels or podCidrs. One end must be a pod";
  throw new InvalidInputError([{ code: 'empty-set', path, message }]);
}

/** Reads the argument `pods`, as the condition that an end is one of them. */
export function readPods(model: Compiled, pods: unknown, end: End): ConnectionCondition {
  return readStrictly(pods, 'pods', (at) => resolvePods(model, readEnds(pods ?? {}, at) ?? [], end));
}
