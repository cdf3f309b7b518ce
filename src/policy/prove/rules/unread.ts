import { append, getOrCreate } from '../../../internal/data/collections.js';
import { InvalidInputError } from '../../../internal/read/errors.js';
import type { Compiled } from '../../connections/compiled.js';
import { DIRECTIONS, type Direction } from '../../model/policy.js';
import type { UnknownSides, Unmodelled } from '../../model/unmodelled.js';
import { type Formula, Variable } from '../search/formula.js';
import { type ConnectionCondition, isKind, not, POD_KINDS, subjectEnd } from '../space/conditions.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import { SideLogic } from './side-logic.js';
import type { SideStep } from './steps.js';
import { Translator } from './translate.js';

/** The most entries that one error names. */
export const MOST_NAMED = 10;

/** An entry of `unmodelled()`, and the connections on which it could have an effect. */
export interface UnreadPart {
  readonly entry: Unmodelled;
  readonly direction: Direction;
  readonly reach: Formula;
  /**
   * The rule that might or might not match because of it. Without one it could change the side in any way.
   */
  readonly step?: SideStep;
}

/** What the policies, fields and references that a model does not read could do to its verdicts. */
export class Unread {
  readonly parts: UnreadPart[] = [];
  private readonly readings = new Map<Direction, SideLogic>();

  constructor(
    private readonly space: Space,
    model: Compiled,
    private readonly steps: Readonly<Record<Direction, readonly SideStep[]>>,
    private readonly asRead: Readonly<Record<Direction, SideLogic>>,
  ) {
    const translator = new Translator(model, space.namespaces);
    const ofRules = new Map<string | undefined, Unmodelled[]>();
    for (const entry of model.cluster.content.unmodelled.all) {
      const { sides, problem } = entry;
      if (problem.code !== 'unmodelled-kind') append(ofRules, problem.object, entry);
      for (const direction of sides?.directions ?? []) {
        this.parts.push({
          entry,
          direction,
          reach: space.formulaOf(reachOf(translator, sides as UnknownSides, direction)),
        });
      }
    }
    for (const direction of DIRECTIONS) {
      for (const step of steps[direction].filter(isUncertain)) {
        for (const entry of entriesFor(step, ofRules.get(step.rule?.policy) ?? [])) {
          this.parts.push({ entry, direction, reach: step.formula, step });
        }
      }
    }
  }

  /** Something that is not read could decide this side, to any effect or only to allow. */
  couldDecide(direction: Direction, effect: 'allow' | 'deny'): Formula {
    const able = this.parts.filter(
      (part) =>
        part.direction === direction && !part.step && (effect === 'deny' || !part.entry.sides?.onlyDenies),
    );
    return this.space.logic.any([...new Set(able.map(({ reach }) => reach))]);
  }

  /** The side with each uncertain rule in force or not, as the search chooses. */
  anyReading(direction: Direction): SideLogic {
    return getOrCreate(this.readings, direction, () => {
      const { logic } = this.space;
      const steps = this.steps[direction];
      const inForce = new Map(
        steps.filter(isUncertain).map((step) => [step, logic.is(new Variable().define([1, 2]), 1)]),
      );
      if (inForce.size === 0) return this.asRead[direction];
      return new SideLogic(this.space, direction, steps, (step) =>
        logic.all([step.formula, inForce.get(step) ?? logic.always]),
      );
    });
  }

  sideMayAllow(direction: Direction): Formula {
    return this.space.logic.any([this.anyReading(direction).allows, this.couldDecide(direction, 'allow')]);
  }

  /** The connection could be allowed, given all that is not read. */
  mayAllow(): Formula {
    return this.space.logic.all(DIRECTIONS.map((direction) => this.sideMayAllow(direction)));
  }

  mayDeny(): Formula {
    const { logic } = this.space;
    return logic.any(
      DIRECTIONS.flatMap((direction) => [
        logic.not(this.anyReading(direction).allows),
        this.couldDecide(direction, 'deny'),
      ]),
    );
  }

  /** Throws `unmodelled` if an unread part reaches a connection for which the formulas of `build` hold. */
  refuse(prover: Prover, build: () => readonly Formula[], parts: readonly UnreadPart[] = this.parts): void {
    if (parts.length === 0) return;
    const formulas = build();
    const reaches = (some: readonly UnreadPart[]): boolean =>
      prover.isPossible([...formulas, this.space.logic.any([...new Set(some.map(({ reach }) => reach))])]);
    if (!reaches(parts)) return;
    const named = new Map<string, Unmodelled>();
    for (const part of parts) {
      const { object, path } = part.entry.problem;
      if (named.size < MOST_NAMED && reaches([part])) named.set(`${object} ${path}`, part.entry);
    }
    throw unmodelledError([...named.values()], 'could change the answer');
  }
}

/** The error for entries that keep us from an answer. `effect` says how. */
export function unmodelledError(entries: readonly Unmodelled[], effect: string): InvalidInputError {
  return new InvalidInputError(
    entries.map(({ problem }) => ({
      ...problem,
      code: 'unmodelled',
      message: `${effect}, so nothing is proved: it ${problem.message}`,
    })),
  );
}

function isUncertain({ rule }: SideStep): boolean {
  return rule !== undefined && rule.certainty !== 'certain';
}

/** The entries within an uncertain rule, or else all those of its policy, such as one for a subject. */
function entriesFor({ rule }: SideStep, ofPolicy: readonly Unmodelled[]): readonly Unmodelled[] {
  const within = ofPolicy.filter(({ problem }) => problem.path.startsWith(rule?.path ?? ''));
  return within.length > 0 ? within : ofPolicy;
}

function reachOf(translator: Translator, { ends }: UnknownSides, direction: Direction): ConnectionCondition {
  const end = subjectEnd(direction);
  if (ends === 'nodes') return translator.node(end);
  if (ends === 'non-pods') return not(isKind(end, POD_KINDS));
  return typeof ends === 'string' ? isKind(end, [ends]) : translator.pods(ends, end, 'namespace');
}
