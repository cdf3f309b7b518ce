import { portsBetween } from '../connections/pair-ports.js';
import type { EvaluationContext } from '../evaluate/side.js';
import { ALL_PORTS, type PortSet } from '../model/port-set.js';
import { answerPair } from './answer.js';
import { answerService, portsToService, type ServiceAnswer } from './answer-service.js';
import { withExternalService } from './external-services.js';
import type { Query } from './read-query.js';

/** What `check` says, and what was evaluated to get it. */
export function answerQuery(context: EvaluationContext, { from, to, port }: Query): ServiceAnswer {
  if (to.type === 'service') return answerService(context, from, to, port);
  const answer = answerPair(context, from, to, port);
  return to.type === 'outside' ? withExternalService(context.cluster, to, answer) : answer;
}

/** What `allowedPorts` says: every port on which `answerQuery` allows the pair. */
export function portsOfQuery(context: EvaluationContext, { from, to }: Omit<Query, 'port'>): PortSet {
  return to.type === 'service'
    ? portsToService(context, from, to)
    : portsBetween(context, from, to, ALL_PORTS);
}
