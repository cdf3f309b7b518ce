// The ways in which something that a model does not read could make a diff wrong. Each throws `unmodelled`.
import { append } from '../../../internal/data/collections.js';
import type { Compiled } from '../../connections/compiled.js';
import { DIRECTIONS } from '../../model/policy.js';
import type { Unmodelled } from '../../model/unmodelled.js';
import { type ModelLogic, otherSide } from '../rules/model-logic.js';
import { SideLogic } from '../rules/side-logic.js';
import type { SideStep } from '../rules/steps.js';
import { MOST_NAMED, type UnreadPart, unmodelledError } from '../rules/unread.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import { unchangedSteps } from './edited-steps.js';

/** The policies that are not read, and the groups that they could use, must be the same in both models. */
export function refuseUnreadPolicies(earlier: Compiled, later: Compiled): void {
  const textOf = ({ problem, content }: Unmodelled): string =>
    JSON.stringify([problem.object, problem.path, content]);
  const entriesOf = ({ cluster }: Compiled): Unmodelled[] => {
    const { all, support } = cluster.content.unmodelled;
    return [...all.filter(({ sides }) => sides), ...support];
  };
  const onlyIn = (one: Compiled, other: Compiled): Unmodelled[] => {
    const known = new Set(entriesOf(other).map(textOf));
    return entriesOf(one).filter((entry) => !known.has(textOf(entry)));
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

/** An empty diff is a proof, so no edit may depend on what is not read to have no effect. */
export function refuseHiddenChanges(
  space: Space,
  prover: Prover,
  earlier: ModelLogic,
  later: ModelLogic,
  unchanged: ReadonlySet<SideStep>,
): void {
  for (const [one, other] of [
    [later, earlier],
    [earlier, later],
  ] as const) {
    refuseHiddenOpenings(space, prover, one, other);
    refuseShiftedDecisions(space, prover, one, other, unchanged);
  }
  refuseRelabelling(space);
}

/**
 * An unread policy may open the other side, a deleted rule may have allowed more than the HTTP rule that is
 * left, and a rule for a missing group may have moved past another.
 */
function refuseHiddenOpenings({ logic }: Space, prover: Prover, open: ModelLogic, closed: ModelLogic): void {
  const parts = [...open.unread.parts, ...closed.unread.parts];
  for (const side of DIRECTIONS) {
    const couldOpen = () => {
      const [opening, closing] = [open.unread.anyReading(side), closed.unread.anyReading(side)];
      const unchanged = unchangedSteps(closing.list.items, opening.list.items);
      const edited = [...opening.list.items, ...closing.list.items].filter((step) => !unchanged.has(step));
      return [
        logic.any(edited.map(({ formula }) => formula)),
        opening.allows,
        logic.not(closing.allows),
        open.unread.sideMayAllow(otherSide(side)),
      ];
    };
    open.unread.refuse(prover, couldOpen, parts);
  }
}

/**
 * An edit may leave a verdict as it is, but give it another cause, which an unread policy treats differently.
 * For example, a new rule that allows everything overrides that policy's isolation, and the default does not.
 */
function refuseShiftedDecisions(
  space: Space,
  prover: Prover,
  one: ModelLogic,
  other: ModelLogic,
  unchanged: ReadonlySet<SideStep>,
): void {
  const { logic } = space;
  const causeOf = ({ tier, type, action }: SideStep): string => `${tier} ${type} ${action}`;
  for (const side of DIRECTIONS) {
    const couldMatter = () => {
      const edited = new Map<string, SideStep[]>();
      for (const step of one[side].list.items) {
        if (step.action !== 'pass' && !unchanged.has(step)) append(edited, causeOf(step), step);
      }
      const shifts = [...edited].map(([cause, steps]) => {
        const allowedByCause = other[side].list.items.map(
          (step): SideStep =>
            step.action === 'pass' ? step : { ...step, action: causeOf(step) === cause ? 'allow' : 'deny' },
        );
        return logic.all([
          logic.any(steps.map((step) => logic.all([step.formula, one[side].reaches(step)]))),
          logic.not(new SideLogic(space, side, allowedByCause).allows),
          one.unread.couldDecide(side, steps[0]?.action === 'allow' ? 'deny' : 'allow'),
        ]);
      });
      return [logic.any(shifts), one.unread.sideMayAllow(otherSide(side))];
    };
    const parts = one.unread.parts.filter(({ direction, step }) => direction === side && !step);
    one.unread.refuse(prover, couldMatter, parts);
  }
}

/** An unread policy may select namespaces by any label, so an empty diff needs the same labels in both. */
function refuseRelabelling({ namespaces, last }: Space): void {
  const entries = last.cluster.content.unmodelled.all.filter(
    ({ problem, sides }) => problem.code === 'unmodelled-kind' && !sides?.onlyDenies,
  );
  const name = entries.length > 0 ? namespaces.findRelabelled() : undefined;
  if (name === undefined) return;
  throw unmodelledError(
    entries.slice(0, MOST_NAMED),
    `could select by the changed labels of Namespace/${name}`,
  );
}
