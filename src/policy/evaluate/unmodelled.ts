import type { InputProblem } from '../../internal/read/errors.js';
import { isSamePod } from '../model/endpoints.js';
import type { Rule } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import { hasUncertainRules } from '../model/stack.js';
import { compareProblems, type UnknownSides, type Unmodelled } from '../model/unmodelled.js';
import { allowedBySide, familiesOf, openInFamily } from './evaluate.js';
import { isNode, podOf, type Side } from './side.js';
import { rulesThatCouldGive, UNCERTAIN_RULES } from './uncertain-matches.js';

/** Whether something that is not modelled could change a side's answer for one port. */
export function dependsOnUnmodelled(side: Side, port: PortSet, allowed: boolean): boolean {
  if (side.cluster.content.unmodelled.all.length === 0) return false;
  return unknownSidesOf(side, allowed).length > 0 || decisiveRulesOf(side, port, allowed).length > 0;
}

/** The entries of `unmodelled()` that are behind that caveat. */
export function unmodelledCauses(side: Side, port: PortSet, allowed: boolean): InputProblem[] {
  const causes = new Set(unknownSidesOf(side, allowed));
  for (const { policy, path } of decisiveRulesOf(side, port, allowed)) {
    const inPolicy = side.cluster.content.unmodelled.ofObject(policy);
    const inRule = inPolicy.filter(({ problem }) => problem.path.startsWith(path));
    for (const entry of inRule.length > 0 ? inRule : inPolicy) causes.add(entry);
  }
  return [...causes].map(({ problem }) => problem).sort(compareProblems);
}

/** The uncertain rules of this side, if another reading of them would change the verdict. */
function decisiveRulesOf(side: Side, port: PortSet, allowed: boolean): Rule[] {
  const { cluster, direction, subject, peer } = side;
  if (!hasUncertainRules(cluster.stackOf(subject, direction))) return [];
  const rules = rulesThatCouldGive(!allowed, side, port, UNCERTAIN_RULES);

  // A connection that is denied in every address family would be allowed if any one of them opened.
  const [from, to] = direction === 'egress' ? [subject, peer] : [peer, subject];
  const families = familiesOf(side, from, to).filter((family) => family !== side.family);
  if (families.length === 0 || openInFamily(side, from, to, side.family, port).length > 0) return rules;
  const denying = families
    .map((family) => ({ ...side, family }))
    .filter((other) => allowedBySide(other, port).length === 0);
  return rules.concat(denying.flatMap((other) => rulesThatCouldGive(true, other, port, UNCERTAIN_RULES)));
}

/** The entries that could change this side in any way. */
function unknownSidesOf(side: Side, allowed: boolean): Unmodelled[] {
  const { cluster, behaviour, direction, subject, peer } = side;
  if (isSamePod(subject, peer)) return [];
  const pod = podOf(subject, behaviour);
  const index = cluster.content.unmodelled;
  const entries = pod ? index.ofPod(pod) : index.ofOthers.filter(({ sides }) => isAmong(side, sides?.ends));
  return entries.filter(
    ({ sides }) => sides?.directions.includes(direction) && (allowed || !sides.onlyDenies),
  );
}

/** Whether the subject, which is not a pod, is one of these ends. */
function isAmong(side: Side, ends: UnknownSides['ends'] | undefined): boolean {
  const { subject } = side;
  if (ends === 'nodes') return isNode(side, subject);
  return ends === 'non-pods' || (subject.type === 'outside' && subject.entity === ends);
}
