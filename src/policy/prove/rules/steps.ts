import { compareText } from '../../../internal/data/collections.js';
import type { Compiled } from '../../connections/compiled.js';
import { type PodSelection, soleNamespaceOf } from '../../model/pod-selection.js';
import type { Action, Direction, Isolator, PolicyScope, Rule } from '../../model/policy.js';
import type { PolicyDecision } from '../../model/types.js';
import type { Formula } from '../search/formula.js';
import {
  ANYTHING,
  all,
  type ConnectionCondition,
  FROM_OWN_NODE,
  isKind,
  namespacesIn,
  POD_KINDS,
  subjectEnd,
} from '../space/conditions.js';
import type { Space } from '../space/space.js';
import { Translator } from './translate.js';

/**
 * A side is one list of steps, in which the first match decides and `pass` skips the rest of its tier. Beside
 * the rules, an isolator is a denial at the end of its tier, the exemption of a pod's own node is an allow,
 * and the default is a last tier that allows everything.
 */
export interface SideStep {
  readonly type: 'rule' | 'isolator' | 'exemption' | 'default';
  /** Its position in the list. */
  readonly index: number;
  /** Identifies its tier, also between two models. */
  readonly tier: string;
  readonly stage: PolicyDecision['tier'];
  readonly action: Action;
  /** The key of its policy. */
  readonly policy: string | undefined;
  readonly rule: Rule | undefined;
  /** The path of the rule whose deletion would remove it. */
  readonly path: string | undefined;
  /** The one namespace that has all of its pods, if there is one. */
  readonly namespace: string | undefined;
  /** The connections that it matches. */
  readonly condition: ConnectionCondition;
  readonly formula: Formula;
}

/** What the steps of one policy share. */
type Scope = Pick<SideStep, 'tier' | 'stage' | 'policy' | 'namespace' | 'condition' | 'formula'>;

/**
 * One side's steps, with the rules that are only `possible`. Those of namespaces outside the question are
 * left out.
 */
export function stepsOf(space: Space, model: Compiled, direction: Direction): SideStep[] {
  const builder = new StepBuilder(space, new Translator(model, space.namespaces), direction);
  const exempts =
    direction === 'ingress' && space.kinds.includes('host') ? model.behaviour.ownNode : undefined;
  const named = namespacesIn(space.question, subjectEnd(direction));
  const asked = named && new Set([undefined, ...named]);
  const isAsked = ({ subjects }: PolicyScope): boolean => asked?.has(sharedNamespaceOf(subjects)) ?? true;
  if (exempts === 'first') builder.allowForEveryPod('exemption', FROM_OWN_NODE);
  for (const { rules, uncertainRules, isolators } of model.cluster.wholeStack(direction).tiers) {
    // With the widest first, a default deny is named before the policies that it makes redundant.
    const sorted = isolators
      .filter(isAsked)
      .sort((a, b) => narrownessOf(a) - narrownessOf(b) || compareText(a.policy, b.policy));
    if (exempts === 'before-isolating-tier') for (const isolator of sorted) builder.exempt(isolator);
    for (const rule of (uncertainRules ?? rules).filter(isAsked)) builder.addRule(rule);
    if (exempts === 'before-isolation') for (const isolator of sorted) builder.exempt(isolator);
    for (const isolator of sorted) builder.isolate(isolator);
  }
  builder.allowForEveryPod('default', ANYTHING);
  return builder.steps;
}

class StepBuilder {
  readonly steps: SideStep[] = [];
  private readonly scopes = new Map<readonly PodSelection[], Scope>();

  constructor(
    private readonly space: Space,
    private readonly translator: Translator,
    private readonly direction: Direction,
  ) {}

  addRule(rule: Rule): void {
    this.add('rule', rule.action, this.scopeOf(rule), this.translator.rule(rule), rule.path, rule);
  }

  isolate(isolator: Isolator): void {
    this.add('isolator', 'deny', this.scopeOf(isolator), ANYTHING, isolator.soleRule);
  }

  exempt(isolator: Isolator): void {
    this.add('exemption', 'allow', this.scopeOf(isolator), FROM_OWN_NODE, isolator.soleRule);
  }

  /** Adds a tier of one step. */
  allowForEveryPod(type: 'exemption' | 'default', matches: ConnectionCondition): void {
    const condition = isKind(subjectEnd(this.direction), POD_KINDS);
    const formula = this.space.formulaOf(condition);
    this.add(
      type,
      'allow',
      { tier: type, stage: 'default', policy: undefined, namespace: undefined, condition, formula },
      matches,
    );
  }

  private scopeOf({ policy, subjects, tier: { stage, name, order } }: PolicyScope): Scope {
    const known = this.scopes.get(subjects);
    const tier = `${stage} ${name ?? order}`;
    if (known?.policy === policy && known.tier === tier) return known;
    const condition = this.translator.pods(subjects, subjectEnd(this.direction), stage);
    const scope = {
      tier,
      stage,
      policy,
      namespace: sharedNamespaceOf(subjects),
      condition,
      formula: this.space.formulaOf(condition),
    };
    this.scopes.set(subjects, scope);
    return scope;
  }

  private add(
    type: SideStep['type'],
    action: Action,
    scope: Scope,
    matches: ConnectionCondition,
    path?: string,
    rule?: Rule,
  ): void {
    const { steps, space } = this;
    const { tier, stage, policy, namespace } = scope;
    const condition = all([scope.condition, matches]);
    const formula = space.logic.all([scope.formula, space.formulaOf(matches)]);
    steps.push({
      type,
      index: steps.length,
      tier,
      stage,
      action,
      policy,
      rule,
      path,
      namespace,
      condition,
      formula,
    });
  }
}

/** Each step with the index at which its run starts. A run is consecutive steps with one tier and action. */
export function withRuns(steps: readonly SideStep[]): [step: SideStep, run: number][] {
  let run = 0;
  return steps.map((step, position) => {
    const previous = steps[position - 1];
    if (previous?.action !== step.action || previous.tier !== step.tier) run = step.index;
    return [step, run];
  });
}

function sharedNamespaceOf(subjects: readonly PodSelection[]): string | undefined {
  const name = subjects[0] && soleNamespaceOf(subjects[0]);
  return subjects.every((subject) => soleNamespaceOf(subject) === name) ? name : undefined;
}

function narrownessOf({ subjects: [first] }: Isolator): number {
  return first === undefined ? 0 : first.pods.requirements.length + (first.where ? 1 : 0);
}
