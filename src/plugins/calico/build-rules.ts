import { quote } from '../../internal/data/describe.js';
import {
  ANY_PEER,
  makeRule,
  NEVER,
  type Rule,
  type RuleContent,
  type RuleScope,
  type UnmodelledList,
} from '../../policy/internal.js';
import { type CalicoReferences, connectionsOf, type Reading } from './connections.js';
import { podCondition } from './endpoint-labels.js';
import type { EntityRule } from './read-entity.js';
import type { CalicoRule, RuleMatch } from './read-rule.js';

export interface CalicoRuleContext extends CalicoReferences {
  readonly unmodelled: UnmodelledList;
}

/**
 * The rules of the common form for one written rule. If it depends on something that is not known, there are rules
 * for the least that it could match, and uncertain rules for the most.
 */
export function buildRules(written: CalicoRule, scope: RuleScope, context: CalicoRuleContext): Rule[] {
  const { at, action, match, findings, isValid } = written;
  if (action === 'log' || (action === 'allow' && !isValid)) return [];
  const { path } = at;
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  const denial = { action: 'deny', failedClosed: true } as const;
  if (match === undefined) return [makeRule(scope, { path, peers: ANY_PEER, ...denial })];
  const rulesFor = (reading: Reading, effect: Omit<RuleContent, 'path' | 'peers'>): Rule[] =>
    connectionsOf(match, scope.direction, reading, context)
      .filter(({ peers, ports, portNames }) => peers.length > 0 && ports.length + portNames.length > 0)
      .map((connections) =>
        makeRule(scope, { path, portsField: 'destination.ports', ...connections, ...effect }),
      );
  if (!isValid) return rulesFor('wide', denial);

  listFields(written, match, context.unmodelled);
  const entities = [match.source, match.destination];
  const lacksSet = entities.map((entity) => listUnreadableSet(entity, context)).includes(true);
  const lacksService = entities.map((entity) => listMissingService(entity, context)).includes(true);
  const isUnread = findings.unread.length > 0;
  const narrow = isUnread
    ? []
    : rulesFor('narrow', { action, certainty: match.http ? 'assumed' : 'certain' });
  if (lacksSet && action === 'pass') {
    // An invalid network set must open nothing, so here too the wider Pass is taken to deny.
    const passes = rulesFor('wide', { action, certainty: 'possible' });
    return narrow.concat(passes, rulesFor('wide', { ...denial, certainty: 'assumed' }));
  }
  if (isUnread || lacksSet || lacksService) {
    const certainty = action === 'allow' || lacksService ? 'possible' : 'assumed';
    return narrow.concat(rulesFor('wide', { action, certainty }));
  }
  if (narrow.length === 0) for (const entity of entities) noteEmptySelection(entity, context);
  return narrow;
}

function listFields({ at, findings }: CalicoRule, { http }: RuleMatch, unmodelled: UnmodelledList): void {
  for (const { at, message, value } of findings.unread)
    unmodelled.add('unmodelled-field', at, message, { value });
  const message = 'is not read; the rule is taken to match every request';
  if (http) unmodelled.add('unmodelled-field', at.in('http'), message, { value: http });
}

/** Lists a network set that the entity could select and that cannot be read. Gives whether there is one. */
function listUnreadableSet({ at, selection }: EntityRule, { sets, unmodelled }: CalicoRuleContext): boolean {
  const key = selection && sets.select(selection).unreadable;
  if (key === undefined) return false;
  unmodelled.add('unresolved-reference', at, `could select ${key}, which cannot be read`, { value: key });
  return true;
}

/** Lists the entity's Service if its backends are not known. Gives whether it did. */
function listMissingService(
  { at, service }: EntityRule,
  { backends, unmodelled }: CalicoRuleContext,
): boolean {
  if (service === undefined || backends.of(service.namespace, service.name).isComplete) return false;
  const name = quote(`${service.namespace}/${service.name}`);
  const message = `needs the Service ${name} with a selector, or else its EndpointSlices or Endpoints, and they are not given`;
  unmodelled.add('unresolved-reference', at.in('services'), message, { value: service });
  return true;
}

/** Selectors such as `global()` can select no pod. The rule then has no peer, so the general lint cannot see it. */
function noteEmptySelection({ at, selection }: EntityRule, { sets }: CalicoRuleContext): void {
  if (selection === undefined || selection.isNegated || sets.select(selection).addresses) return;
  if (podCondition(selection.expression) !== NEVER) return;
  at.note('selects-nothing', 'can select no pod, and selects none of the given network sets');
}
