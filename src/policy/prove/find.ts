import { isAbsent } from '../../internal/data/values.js';
import { readArgument } from '../../internal/read/arguments.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type Compiled, compiledOf } from '../connections/compiled.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { PolicyModel, PolicyQuery } from '../model/types.js';
import { ask, readPods } from './question.js';
import type { SideStep } from './rules/steps.js';
import { readSet, readStrictly } from './sets/read-set.js';
import { resolveSet } from './sets/resolve-set.js';
import type { ConnectionSet, EndpointSet } from './sets/types.js';
import {
  all,
  type ConnectionCondition,
  FROM_OWN_NODE,
  inNamespaces,
  isKind,
  kindsIn,
  POD_KINDS,
  subjectEnd,
} from './space/conditions.js';

/**
 * A connection of the set that the model allows, as a query for `check`. The set ranges over every pod,
 * namespace and address that could exist, so `undefined` proves that all of it is denied.
 *
 * It throws in place of a false proof: `empty-set` if the set has no connection, `too-complex` if the search
 * gives up, and `unmodelled` if something that the model does not read could change the answer.
 *
 * @example
 * const model = compilePolicies({ networkPolicies: [{ metadata: { namespace: 'shop', name: 'deny' }, spec: {} }] });
 * findAllowed(model, { to: { namespace: 'shop' } }) // undefined
 */
export function findAllowed(model: PolicyModel, set: ConnectionSet): PolicyQuery | undefined {
  const compiled = compiledOf(model, 'model');
  const condition = readConnections(compiled, set);
  const { space, verdicts, prover } = ask(compiled, condition, 'set');
  const { logic } = space;
  const { unread } = verdicts;
  const whole = [space.formulaOf(condition)];
  // A node can always reach its pods, which would spoil every proof. So it counts only if the set names it.
  const withoutOwnNode = [...whole, logic.not(space.formulaOf(FROM_OWN_NODE))];
  const isAsked = kindsIn(condition, 'from').includes('host') || !prover.isPossible(withoutOwnNode);
  const asked = isAsked ? whole : withoutOwnNode;
  const isCertain = DIRECTIONS.map((side) => logic.not(unread.couldDecide(side, 'deny')));
  const witness = prover.find([...asked, verdicts.allows, ...isCertain]);
  if (witness === undefined) unread.refuse(prover, () => [...asked, unread.mayAllow()]);
  return witness;
}

/**
 * A connection of the set that the model denies, as a query for `check`. `undefined` proves that all of the
 * set is allowed. It throws as `findAllowed` does.
 *
 * @example findDenied(compilePolicies({}), { to: { namespace: 'shop' } }) // undefined
 */
export function findDenied(model: PolicyModel, set: ConnectionSet): PolicyQuery | undefined {
  const compiled = compiledOf(model, 'model');
  const condition = readConnections(compiled, set);
  const { space, verdicts, prover } = ask(compiled, condition, 'set');
  const { logic } = space;
  const { unread } = verdicts;
  const asked = space.formulaOf(condition);
  const denies = DIRECTIONS.map((side) =>
    logic.not(logic.any([verdicts[side].allows, unread.couldDecide(side, 'allow')])),
  );
  const witness = prover.find([asked, logic.any(denies)], ({ allowed }) => !allowed);
  if (witness === undefined) unread.refuse(prover, () => [asked, unread.mayDeny()]);
  return witness;
}

/**
 * A connection of the pods that no policy decides on one side. By default they are those of every
 * namespace that the resources mention.
 */
export function findUndecided(
  model: PolicyModel,
  side: Direction,
  pods?: EndpointSet | readonly EndpointSet[],
): PolicyQuery | undefined {
  const compiled = compiledOf(model, 'model');
  readArgument(side, 'side', (at) => at.oneOf(at.required(side), undefined, DIRECTIONS));
  const end = subjectEnd(side);
  const condition = isAbsent(pods)
    ? all([isKind(end, POD_KINDS), inNamespaces(end, mentionedNamespaces(compiled))])
    : readPods(compiled, pods, end);
  const { space, verdicts, prover } = ask(compiled, condition, 'pods');
  const { logic } = space;
  const { unread } = verdicts;
  const asked = space.formulaOf(condition);
  const last = verdicts[side].list.items.at(-1) as SideStep;
  const couldDecide = unread.couldDecide(side, 'allow');
  const witness = prover.find(
    [asked, verdicts[side].reaches(last), logic.not(couldDecide)],
    (verdict) => verdict[side].tier === 'default',
  );
  if (witness !== undefined) return witness;
  const parts = unread.parts.filter(({ direction }) => direction === side);
  unread.refuse(prover, () => [asked, unread.anyReading(side).reaches(last)], parts);
  return undefined;
}

function readConnections(model: Compiled, set: unknown): ConnectionCondition {
  return readStrictly(set, 'set', (at) => resolveSet(model, readSet(set, at)));
}

function mentionedNamespaces({ cluster: { content } }: Compiled): string[] {
  const unreadSubjects = content.unmodelled.all.flatMap(({ sides }) =>
    typeof sides?.ends === 'object' ? sides.ends : [],
  );
  const names = new Set([
    ...content.namespaces.keys(),
    ...content.services.filter(({ problem }) => problem === undefined).map(({ namespace }) => namespace),
    ...unreadSubjects.flatMap(({ namespaces }) => (typeof namespaces === 'string' ? [namespaces] : [])),
  ]);
  if (names.size > 0) return [...names].sort();
  throw new InvalidInputError([
    { code: 'empty-set', path: 'pods', message: 'is not given, and the resources mention no namespace' },
  ]);
}
