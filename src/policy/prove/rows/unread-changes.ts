// The ways in which something that a model does not read could make a diff wrong. Each throws `unmodelled`.
import type { Compiled } from '../../connections/compiled.js';
import { DIRECTIONS } from '../../model/policy.js';
import type { Unmodelled } from '../../model/unmodelled.js';
import { type ModelLogic, otherSide } from '../rules/model-logic.js';
import type { SideStep } from '../rules/steps.js';
import { type UnreadPart, unmodelledError } from '../rules/unread.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';

/** What could change a side in any way must be the same in both models. */
export function refuseUnreadPolicies(earlier: Compiled, later: Compiled): void {
  const textOf = ({ problem, content }: Unmodelled): string =>
    JSON.stringify([problem.object, problem.path, content]);
  const onlyIn = (one: Compiled, other: Compiled): Unmodelled[] => {
    const known = new Set(other.cluster.content.unmodelled.all.map(textOf));
    return one.cluster.content.unmodelled.all.filter((entry) => entry.sides && !known.has(textOf(entry)));
  };
  const differing = new Map(
    [...onlyIn(earlier, later), ...onlyIn(later, earlier)].map((entry) => [entry.problem.object, entry]),
  );
  if (differing.size > 0) throw unmodelledError([...differing.values()], 'differs between the two models');
}

/**
 * An edited rule with a field that is not read, such as an HTTP rule, must not hide a change that no row has.
 */
export function refuseUnreadFields(
  { logic }: Space,
  prover: Prover,
  { unread, allows }: ModelLogic,
  other: ModelLogic,
): void {
  const textOf = ({ entry, step }: UnreadPart): string =>
    `${step?.formula.id} ${step?.action} ${step?.rule?.certainty} ${entry.content}`;
  const known = new Set(other.unread.parts.map(textOf));
  const edited = unread.parts.filter((part) => part.step && !known.has(textOf(part)));
  const couldTurn = () => {
    const otherwise = logic.all(DIRECTIONS.map((side) => unread.anyReading(side).allows));
    return logic.any([
      logic.all([allows, other.allows, logic.not(otherwise)]),
      logic.all([logic.not(allows), logic.not(other.allows), otherwise]),
    ]);
  };
  unread.refuse(prover, () => [couldTurn()], edited);
}

/**
 * An empty diff is a proof, so no edit may depend on what is not read to have no effect. For example, an
 * unread policy may open the other side, or a deleted rule may have allowed more than the HTTP rule that is
 * left.
 */
export function refuseHiddenEdits(
  { logic }: Space,
  prover: Prover,
  open: ModelLogic,
  closed: ModelLogic,
  unchanged: ReadonlySet<SideStep>,
): void {
  const parts = [...open.unread.parts, ...closed.unread.parts];
  for (const side of DIRECTIONS) {
    const couldOpen = () => {
      const edited = [...open[side].list.items, ...closed[side].list.items].filter(
        (step) => !unchanged.has(step),
      );
      return [
        logic.any(edited.map(({ formula }) => formula)),
        open.unread.anyReading(side).allows,
        logic.not(closed.unread.anyReading(side).allows),
        open.unread.sideMayAllow(otherSide(side)),
      ];
    };
    open.unread.refuse(prover, couldOpen, parts);
  }
}
