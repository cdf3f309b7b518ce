import type { Compiled } from '../../connections/compiled.js';
import type { Direction } from '../../model/policy.js';
import type { Formula } from '../search/formula.js';
import type { Space } from '../space/space.js';
import { SideLogic } from './side-logic.js';
import { type SideStep, stepsOf } from './steps.js';
import { Unread } from './unread.js';

/** The verdicts of a model, as `check` gives them, and what could change them. */
export class ModelLogic {
  readonly ingress: SideLogic;
  readonly egress: SideLogic;
  /** Both sides allow the connection. */
  readonly allows: Formula;
  readonly unread: Unread;

  constructor(space: Space, model: Compiled) {
    const steps = { ingress: stepsOf(space, model, 'ingress'), egress: stepsOf(space, model, 'egress') };
    this.ingress = new SideLogic(space, 'ingress', steps.ingress.filter(isInForce));
    this.egress = new SideLogic(space, 'egress', steps.egress.filter(isInForce));
    this.allows = space.logic.all([this.ingress.allows, this.egress.allows]);
    this.unread = new Unread(space, model, steps, this);
  }
}

export function otherSide(direction: Direction): Direction {
  return direction === 'ingress' ? 'egress' : 'ingress';
}

function isInForce({ rule }: SideStep): boolean {
  return rule?.certainty !== 'possible';
}
