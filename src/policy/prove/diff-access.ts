import { compiledOf } from '../connections/compiled.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { PolicyModel } from '../model/types.js';
import { acceptedWitness } from './rows/diff-witness.js';
import { unchangedSteps } from './rows/edited-steps.js';
import { RowMaker } from './rows/row-maker.js';
import { refuseHiddenChanges, refuseUnreadFields, refuseUnreadPolicies } from './rows/unread-changes.js';
import { ModelLogic, otherSide } from './rules/model-logic.js';
import { SideLogic } from './rules/side-logic.js';
import type { SideStep } from './rules/steps.js';
import type { Formula } from './search/formula.js';
import type { AccessChange } from './sets/types.js';
import { Prover } from './space/prover.js';
import { Space } from './space/space.js';

interface DiffContext {
  readonly space: Space;
  readonly prover: Prover;
  readonly maker: RowMaker;
  readonly unchanged: ReadonlySet<SideStep>;
}

/**
 * What changes between two models, for every pod that could exist: the rows that open, and then those that
 * close. It is empty just if no possible verdict differs. The given pods play no part; `diffPolicies` is for
 * those.
 *
 * Each row is exact for its side, and has a witness whose whole verdict changes. It throws `unmodelled` if
 * the models differ in something that they do not read, and `too-complex` if a search gives up.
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
  const context = { space, prover, maker: new RowMaker(space, prover), unchanged };
  const rows = [
    ...DIRECTIONS.flatMap((side) => rowsOf(context, 'opened', side, later, earlier)),
    ...DIRECTIONS.flatMap((side) => rowsOf(context, 'closed', side, earlier, later)),
  ];
  if (rows.length === 0) refuseHiddenChanges(space, prover, earlier, later, unchanged);
  return rows.map((row) => ({ ...row, witness: acceptedWitness(row, ...models) }));
}

/**
 * Rows for what `open` allows and one side of `closed` denies. If both models decide such a connection by
 * steps that they share, a `pass` that they do not share made the difference. So only the edited steps need
 * rows.
 */
function rowsOf(
  { space, prover, maker, unchanged }: DiffContext,
  change: AccessChange['change'],
  side: Direction,
  open: ModelLogic,
  closed: ModelLogic,
): AccessChange[] {
  const { logic } = space;
  const witness = [open[otherSide(side)].allows];
  const wrong = [
    {
      side: open[side],
      isWrong: ({ action }: SideStep) => action === 'deny',
      within: logic.not(open[side].allows),
    },
    {
      side: closed[side],
      isWrong: ({ action }: SideStep) => action === 'allow',
      within: closed[side].allows,
    },
  ];
  const rowsIn = (model: ModelLogic, harmless: SideStep['action'], isOpen: Formula): AccessChange[] =>
    model[side].list.items
      .filter((step) => step.action !== harmless && !unchanged.has(step))
      .flatMap((step) => {
        const keep = [model[side].reaches(step), logic.not(closed[side].allows), isOpen];
        if (!prover.isPossible([step.formula, ...keep])) return [];
        const rows = maker.rowsOf({ side, step, scope: [], namespace: step.namespace, keep, witness, wrong });
        return rows.map((row) => ({ change, action: step.action, ...row }));
      });
  // What an edited allow decides is in that step's rows, so the searches for `closed` need not try each again.
  const withoutEditedAllows = open[side].list.items.map(
    (step): SideStep =>
      step.action === 'allow' && !unchanged.has(step) ? { ...step, action: 'deny' } : step,
  );
  return [
    ...rowsIn(open, 'deny', open[side].allows),
    ...rowsIn(closed, 'allow', new SideLogic(space, side, withoutEditedAllows).allows),
  ];
}
