import { compareText } from '../../../internal/data/collections.js';
import type { Compiled } from '../../connections/compiled.js';
import { type PodSelection, soleNamespaceOf } from '../../model/pod-selection.js';
import type { Action, Direction, Isolator, PolicyScope, Rule } from '../../model/policy.js';
import type { Tier } from '../../model/stack.js';
import type { PolicyDecision } from '../../model/types.js';
import type { Formula } from '../search/formula.js';
import {
  ANYTHING,
  all,
  type Condition,
  FROM_OWN_NODE,
  isKind,
  POD_KINDS,
  subjectEnd,
} from '../space/conditions.js';
import type { Space } from '../space/space.js';
import { Translator } from './translate.js';

/**
 * A side is one list of steps, in which the first match decides and `pass` skips the rest of its tier. Beside
 * the rules, an isolator is a denial at the end of its tier, the exemption of a pod's own node is an allow, and
 * the default is a last tier that allows everything.
 */
export interface Step {
  readonly type: 'rule' | 'isolator' | 'exemption' | 'default';
  /** Its position in the list. */
  readonly index: number;
  /** Identifies its tier, also between two models. */
  readonly tier: string;
  readonly stage: PolicyDecision['tier'];
  readonly action: Action;
  /** What it comes from. */
  readonly rule: Rule | undefined;
  readonly isolator: Isolator | undefined;
  /** The one namespace that has all of its pods, if there is one. */
  readonly namespace: string | undefined;
  readonly subject: Condition;
  /** The connections that it matches. */
  readonly condition: Condition;
  readonly formula: Formula;
}

type StepContent = Pick<Step, 'type' | 'tier' | 'stage' | 'action' | 'subject'> &
  Partial<Pick<Step, 'rule' | 'isolator' | 'namespace'>>;

/** The steps of one side, with the rules that are only `possible` among them. */
export function stepsOf(space: Space, model: Compiled, direction: Direction): Step[] {
  const translator = new Translator(model, space.namespaces);
  const end = subjectEnd(direction);
  const steps: Step[] = [];
  const add = (
    { type, tier, stage, action, subject, rule, isolator, namespace }: StepContent,
    matches: Condition,
  ): void => {
    const condition = all([subject, matches]);
    const formula = space.formulaOf(condition);
    steps.push({
      type,
      index: steps.length,
      tier,
      stage,
      action,
      rule,
      isolator,
      namespace,
      subject,
      condition,
      formula,
    });
  };
  const scopeOf = ({ subjects, tier: { stage, name, order } }: PolicyScope) => ({
    tier: `${stage} ${name ?? order}`,
    stage,
    namespace: sharedNamespaceOf(subjects),
    subject: translator.pods(subjects, end, stage),
  });
  const everyPod = { stage: 'default', action: 'allow', subject: isKind(end, POD_KINDS) } as const;
  const exempts =
    direction === 'ingress' && space.kinds.includes('host') ? model.behaviour.ownNode : undefined;

  const addTier = ({ rules, uncertainRules, isolators }: Tier): void => {
    // With the widest first, a default deny is named before the policies that it makes redundant.
    const sorted = [...isolators].sort(
      (a, b) => narrownessOf(a) - narrownessOf(b) || compareText(a.policy, b.policy),
    );
    const addExemptions = (): void => {
      for (const isolator of sorted)
        add({ ...scopeOf(isolator), type: 'exemption', action: 'allow', isolator }, FROM_OWN_NODE);
    };
    if (exempts === 'before-isolating-tier') addExemptions();
    for (const rule of uncertainRules ?? rules) {
      add({ ...scopeOf(rule), type: 'rule', action: rule.action, rule }, translator.rule(rule));
    }
    if (exempts === 'before-isolation') addExemptions();
    for (const isolator of sorted)
      add({ ...scopeOf(isolator), type: 'isolator', action: 'deny', isolator }, ANYTHING);
  };

  if (exempts === 'first') add({ ...everyPod, type: 'exemption', tier: 'own node' }, FROM_OWN_NODE);
  for (const tier of model.cluster.wholeStack(direction).tiers) addTier(tier);
  add({ ...everyPod, type: 'default', tier: 'default' }, ANYTHING);
  return steps;
}

/** Each step with the number of its run of consecutive steps that have one tier and action. */
export function withRuns(steps: readonly Step[]): [step: Step, run: number][] {
  let run = 0;
  return steps.map((step, position) => {
    const previous = steps[position - 1];
    if (previous?.action !== step.action || previous.tier !== step.tier) run++;
    return [step, run];
  });
}

function sharedNamespaceOf([first, ...others]: readonly PodSelection[]): string | undefined {
  const name = first && soleNamespaceOf(first);
  return others.every((other) => soleNamespaceOf(other) === name) ? name : undefined;
}

function narrownessOf({ subjects: [first] }: Isolator): number {
  return first === undefined ? 0 : first.pods.requirements.length + (first.where ? 1 : 0);
}
