import type { InputProblem } from '../../internal/read/errors.js';
import { isSamePod } from '../model/endpoints.js';
import type { PortSet } from '../model/port-set.js';
import { otherReadingsOf } from '../model/stack.js';
import { compareProblems, type UnknownSides, type Unmodelled } from '../model/unmodelled.js';
import { allowedBySide, familiesOf, openInFamily } from './evaluate.js';
import { matchRule } from './match.js';
import { isNode, podOf, type Side } from './side.js';

/** Whether something that is not modelled could change a side's answer for one port. */
export function dependsOnUnmodelled(side: Side, port: PortSet, allowed: boolean): boolean {
  if (side.cluster.content.unmodelled.all.length === 0) return false;
  return unknownSidesOf(side, allowed).length > 0 || uncertainSidesOf(side, port, allowed).length > 0;
}

/** The entries of `unmodelled()` that are behind that caveat. */
export function unmodelledCauses(side: Side, port: PortSet, allowed: boolean): InputProblem[] {
  const { cluster, subject, direction } = side;
  const causes = new Set(unknownSidesOf(side, allowed));
  for (const uncertain of uncertainSidesOf(side, port, allowed)) {
    const rules = cluster
      .stackOf(subject, direction)
      .tiers.flatMap(({ uncertainRules }) => uncertainRules ?? [])
      .filter((rule) => rule.certainty !== 'certain' && matchRule(rule, uncertain, port).length > 0);
    for (const { policy, path } of rules) {
      const inPolicy = cluster.content.unmodelled.ofObject(policy);
      const inRule = inPolicy.filter(({ problem }) => problem.path.startsWith(path));
      for (const entry of inRule.length > 0 ? inRule : inPolicy) causes.add(entry);
    }
  }
  return [...causes].map(({ problem }) => problem).sort(compareProblems);
}

/**
 * This side, in each address family in which another reading of the uncertain rules would change the verdict.
 */
function uncertainSidesOf(side: Side, port: PortSet, allowed: boolean): Side[] {
  const { cluster, direction, subject, peer } = side;
  const readings = otherReadingsOf(cluster.stackOf(subject, direction));
  if (readings.length === 0) return [];
  const allows = (one: Side): boolean => allowedBySide(one, port).length > 0;
  const canAnswer = (one: Side, answer: boolean): boolean =>
    readings.some((tiers) => allows({ ...one, tiersOf: () => tiers }) === answer);
  const sides = canAnswer(side, !allowed) ? [side] : [];

  // A connection that is denied in every family would be allowed if any one of them opened.
  const [from, to] = direction === 'egress' ? [subject, peer] : [peer, subject];
  const others = familiesOf(side, from, to).filter((family) => family !== side.family);
  if (others.length === 0 || openInFamily(side, from, to, side.family, port).length > 0) return sides;
  return sides.concat(
    others.map((family) => ({ ...side, family })).filter((other) => !allows(other) && canAnswer(other, true)),
  );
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
