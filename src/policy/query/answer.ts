import { NO_ITEMS } from '../../internal/data/values.js';
import { AddedValues } from '../cluster/added-values.js';
import { addressVariants } from '../connections/pair-ports.js';
import { chooseSides, decide } from '../evaluate/check.js';
import type { EvaluationContext, Side } from '../evaluate/side.js';
import { isSamePod, type PodOrWorkload, type ResolvedEndpoint } from '../model/endpoints.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import type { PolicyCaveat, PolicyDecision, PolicyVerdict } from '../model/types.js';

/** A verdict, and what was evaluated to get it. */
export interface Answer {
  readonly verdict: PolicyVerdict;
  readonly sides: Readonly<Record<Direction, Side>>;
  /** The port on the destination pod. */
  readonly port: PortSet;
}

/** The verdict on one port between two endpoints. It allows just what `portsBetween` does. */
export function answerPair(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  port: PortSet,
): Answer {
  const answer = answerForAddresses(context, from, to, port);
  if ((!hasAddedLabels(from) && !hasAddedLabels(to)) || isSamePod(from, to)) return answer;
  const sources = labelVariants(context, from);
  const destinations = labelVariants(context, to);
  if (sources[0] === from && destinations[0] === to) return answer;
  const turned = new Set<Direction>();
  for (const source of sources) {
    for (const destination of turned.size < DIRECTIONS.length ? destinations : NO_ITEMS) {
      const other = answerForAddresses(context, source, destination, port);
      for (const direction of sidesThatDiffer(answer, [other])) turned.add(direction);
    }
  }
  return withCaveat(answer, 'runtime-label', [...turned]);
}

function hasAddedLabels(endpoint: ResolvedEndpoint): endpoint is PodOrWorkload {
  return (endpoint.type === 'pod' || endpoint.type === 'workload') && endpoint.added.length > 0;
}

/** A copy of the endpoint for each set of labels that its controller could add, or else just the endpoint. */
function labelVariants({ cluster }: EvaluationContext, endpoint: ResolvedEndpoint): ResolvedEndpoint[] {
  if (!hasAddedLabels(endpoint)) return [endpoint];
  const templates = cluster.index(AddedValues).templatesOf(endpoint);
  return templates.length === 0 ? [endpoint] : templates.map((template) => ({ ...endpoint, template }));
}

function answerForAddresses(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  port: PortSet,
): Answer {
  const variants = addressVariants(context, from, to);
  if (variants === undefined) return evaluate(context, from, to, port);
  return agreedAnswer(variants.from, from, (source) =>
    agreedAnswer(variants.to, to, (destination) => evaluate(context, source, destination, port)),
  );
}

/** The answer that all of a workload's addresses give, or else the one for an unknown address. */
function agreedAnswer(
  variants: readonly ResolvedEndpoint[],
  unknown: ResolvedEndpoint,
  answerFor: (variant: ResolvedEndpoint) => Answer,
): Answer {
  const answers = variants.map(answerFor);
  const first = answers[0] as Answer;
  const split = sidesThatDiffer(first, answers);
  if (split.length === 0) return answers.reduce(withCaveatsOf);
  const fallback = answerFor(unknown);
  // The sides can differ while every address gets the same verdict. That verdict then stands.
  const isOverruled = answers.every(({ verdict }) => verdict.allowed !== fallback.verdict.allowed);
  return withCaveat(isOverruled ? first : fallback, 'unknown-address', split);
}

function evaluate(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  port: PortSet,
): Answer {
  const sides = chooseSides(context, from, to, port);
  const egress = decide(sides.egress, port);
  const ingress = decide(sides.ingress, port);
  return { verdict: { allowed: egress.allowed && ingress.allowed, egress, ingress }, sides, port };
}

/** The sides on which any of the others has the opposite answer. */
export function sidesThatDiffer({ verdict }: Answer, others: readonly Answer[]): Direction[] {
  return DIRECTIONS.filter((side) =>
    others.some((other) => other.verdict[side].allowed !== verdict[side].allowed),
  );
}

export function withCaveat(answer: Answer, caveat: PolicyCaveat, sides: readonly Direction[]): Answer {
  return withCaveats(answer, (side) => (sides.includes(side) ? [caveat] : NO_ITEMS));
}

function withCaveatsOf(answer: Answer, other: Answer): Answer {
  return withCaveats(answer, (side) => other.verdict[side].caveats);
}

function withCaveats(answer: Answer, caveatsOf: (side: Direction) => readonly PolicyCaveat[]): Answer {
  const { verdict } = answer;
  const decisionOf = (side: Direction): PolicyDecision => ({
    ...verdict[side],
    caveats: [...new Set(verdict[side].caveats.concat(caveatsOf(side)))].sort(),
  });
  return { ...answer, verdict: { ...verdict, egress: decisionOf('egress'), ingress: decisionOf('ingress') } };
}
