import { type Compiled, compiledOf } from '../connections/compiled.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { PolicyModel } from '../model/types.js';
import type { Unmodelled } from '../model/unmodelled.js';
import { unchangedSteps } from './rows/edited-steps.js';
import { RowMaker } from './rows/row-maker.js';
import { ModelLogic, otherSide } from './rules/model-logic.js';
import type { Step } from './rules/steps.js';
import { type Gap, unmodelledError } from './rules/unread.js';
import type { AccessChange } from './sets/types.js';
import { Prover } from './space/prover.js';
import { Space } from './space/space.js';

interface DiffContext {
  readonly space: Space;
  readonly maker: RowMaker;
  readonly unchanged: ReadonlySet<Step>;
}

/**
 * What changes between two models, for every pod that could exist: the rows that open, and then those that close.
 * It is empty just if no possible verdict differs. The given pods play no part; `diffPolicies` is for those.
 *
 * Each row is exact for its side, and has a witness whose whole verdict changes. It throws `unmodelled` if the
 * models differ in something that they do not read, and `too-complex` if a search gives up.
 *
 * @example
 * const after = compilePolicies({ networkPolicies: [{ metadata: { namespace: 'shop', name: 'deny' }, spec: {} }] });
 * diffAccess(compilePolicies({}), after).map(({ change, to }) => [change, to]) // [['closed', { namespace: 'shop' }]]
 */
export function diffAccess(before: PolicyModel, after: PolicyModel): AccessChange[] {
  const models = [compiledOf(before, 'before'), compiledOf(after, 'after')] as const;
  refuseUnreadPolicies(...models);
  const space = new Space(models);
  const [earlier, later] = [new ModelLogic(space, models[0]), new ModelLogic(space, models[1])];
  const prover = new Prover(space);
  refuseUnreadFields(space, prover, earlier, later);
  refuseUnreadFields(space, prover, later, earlier);
  const unchanged = new Set(
    DIRECTIONS.flatMap((side) => [...unchangedSteps(earlier[side].list.items, later[side].list.items)]),
  );
  const context = { space, maker: new RowMaker(space, prover), unchanged };
  return [
    ...DIRECTIONS.flatMap((side) => rowsOf(context, 'opened', side, later, earlier)),
    ...DIRECTIONS.flatMap((side) => rowsOf(context, 'closed', side, earlier, later)),
  ];
}

/**
 * Rows for what `open` allows and one side of `closed` denies. If both models decide such a connection by steps
 * that they share, a `pass` that they do not share made the difference. So only the edited steps need rows.
 */
function rowsOf(
  { space: { logic }, maker, unchanged }: DiffContext,
  change: AccessChange['change'],
  side: Direction,
  open: ModelLogic,
  closed: ModelLogic,
): AccessChange[] {
  const changes = [logic.not(closed[side].allows), open[side].allows];
  const witness = [open[otherSide(side)].allows];
  const wrong = [
    {
      side: open[side],
      isWrong: ({ action }: Step) => action === 'deny',
      within: logic.not(open[side].allows),
    },
    { side: closed[side], isWrong: ({ action }: Step) => action === 'allow', within: closed[side].allows },
  ];
  const rowsIn = (model: ModelLogic, harmless: Step['action']): AccessChange[] =>
    model[side].list.items
      .filter((step) => step.action !== harmless && !unchanged.has(step))
      .flatMap((step) => {
        const keep = [model[side].reaches(step), ...changes];
        const rows = maker.rowsOf({ side, step, scope: [], namespace: step.namespace, keep, witness, wrong });
        return rows.map((row) => ({ change, action: step.action, ...row }));
      });
  return [...rowsIn(open, 'deny'), ...rowsIn(closed, 'allow')];
}

/** What could change a side in any way must be the same in both models. */
function refuseUnreadPolicies(earlier: Compiled, later: Compiled): void {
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

/** An edited rule with a field that is not read, such as an HTTP rule, must not hide a change that no row has. */
function refuseUnreadFields(
  { logic }: Space,
  prover: Prover,
  { unread, allows }: ModelLogic,
  other: ModelLogic,
): void {
  const textOf = ({ entry, step }: Gap): string =>
    `${step?.formula.id} ${step?.action} ${step?.rule?.certainty} ${entry.content}`;
  const known = new Set(other.unread.gaps.map(textOf));
  const edited = unread.gaps.filter((gap) => gap.step && !known.has(textOf(gap)));
  const couldTurn = () => {
    const otherwise = logic.all(DIRECTIONS.map((side) => unread.anyReading(side).allows));
    return logic.any([
      logic.all([allows, other.allows, logic.not(otherwise)]),
      logic.all([logic.not(allows), logic.not(other.allows), otherwise]),
    ]);
  };
  unread.refuse(prover, () => [couldTurn()], edited);
}
