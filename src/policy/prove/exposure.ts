import { compiledOf } from '../connections/compiled.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { PolicyModel } from '../model/types.js';
import { ask, type Question, readPods } from './question.js';
import { RowMaker } from './rows/row-maker.js';
import { termsOf } from './rows/terms.js';
import { otherSide } from './rules/model-logic.js';
import type { SideStep } from './rules/steps.js';
import type { Access, EndpointSet } from './sets/types.js';
import {
  all,
  any,
  type ConnectionCondition,
  namespacesIn,
  otherEnd,
  subjectEnd,
} from './space/conditions.js';

/**
 * Everything that can reach some pods, and that they can reach: about one row for each peer of a rule, and
 * one for what no policy decides. By default it covers every pod that could exist, so policies alone will do.
 *
 * Each row is exact for its side, and has a witness that both sides allow. Together the rows miss no
 * connection. It throws as `findAllowed` does.
 *
 * @example exposureOf(compilePolicies({}), { namespace: 'shop' }).map(({ side, tier }) => `${side} ${tier}`)
 * // ['ingress default', 'egress default']
 */
export function exposureOf(model: PolicyModel, pods?: EndpointSet | readonly EndpointSet[]): Access[] {
  const compiled = compiledOf(model, 'model');
  const scopes = { ingress: readPods(compiled, pods, 'to'), egress: readPods(compiled, pods, 'from') };
  const question = ask(compiled, any([scopes.ingress, scopes.egress]), 'pods');
  refuseUnread(question, any([scopes.ingress, scopes.egress]));
  const maker = new RowMaker(question.space, question.prover);
  return DIRECTIONS.flatMap((side) => rowsOfSide(question, maker, side, scopes[side]));
}

/**
 * Rows say what is allowed as read. They must not miss a connection, or have one that an unread policy
 * decides.
 */
function refuseUnread({ space, verdicts, prover }: Question, scope: ConnectionCondition): void {
  const { logic } = space;
  const { unread, allows } = verdicts;
  unread.refuse(prover, () => [
    space.formulaOf(scope),
    logic.any([
      logic.all([logic.not(allows), unread.mayAllow()]),
      logic.all([allows, logic.any(DIRECTIONS.map((side) => unread.couldDecide(side, 'deny')))]),
    ]),
  ]);
}

function rowsOfSide(
  { space, verdicts }: Question,
  maker: RowMaker,
  side: Direction,
  pods: ConnectionCondition,
): Access[] {
  const own = verdicts[side];
  const witness = [verdicts[otherSide(side)].allows, space.givenPods.isNone(otherEnd(subjectEnd(side)))];
  return termsOf(pods).flatMap((scope) => {
    const names = namespacesIn(all(scope), subjectEnd(side));
    const namespace = names?.length === 1 ? names[0] : undefined;
    const allowing = own.list
      .around(namespace)
      .filter(({ action, type }) => action === 'allow' && type !== 'exemption');
    return allowing.flatMap((step) => {
      const reached = own.reaches(step);
      const isWrong = ({ index, action, tier }: SideStep): boolean =>
        index < step.index && (action === 'deny' || (action === 'pass' && tier === step.tier));
      const wrong = [{ side: own, isWrong, within: space.logic.not(reached), wholeIsolators: true }];
      return maker.rowsOf({
        side,
        step,
        scope,
        namespace: step.namespace ?? namespace,
        keep: [reached],
        witness,
        wrong,
      });
    });
  });
}
