import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { ANY_PEER, denyAll, isOmitted, makeRule, type Rule, type RuleScope } from '../../policy/internal.js';
import type { CiliumPeerContext } from './peer-context.js';
import { peerFieldsOf, type RulePeers, readPeers } from './read-peers.js';
import { ALL_PORTS_GROUP, readPortGroups } from './read-ports.js';

/** One of a spec's four lists of rules. */
export interface RuleList extends CiliumPeerContext {
  readonly scope: RuleScope;
  /** Gathers the rules that have `rules.dns`. */
  readonly dnsRules: Rule[];
}

/** Reads the list at `at`. An invalid rule allows nothing, and denies all that it could have meant. */
export function readRules(list: RuleList, value: unknown, at: FieldPath): Rule[] {
  const items = at.attempt(() => at.list(value));
  if (items === undefined) return list.action === 'deny' ? [denyAll(list.scope, at.path)] : [];
  return Array.from(items).flatMap((item, index) => readRule(list, item, at.in(index)));
}

/** Gives a rule for each entry of `toPorts`, and for each certainty that its peers have. */
function readRule(list: RuleList, value: unknown, at: FieldPath): Rule[] {
  const { context, scope, action } = list;
  const { direction } = scope;
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return action === 'deny' ? [denyAll(list.scope, at.path)] : [];
  const narrowing = [
    direction === 'ingress' ? 'fromRequires' : 'toRequires',
    ...(action === 'allow' ? ['authentication'] : []),
  ];
  at.noteUnknownFields(fields, [...peerFieldsOf(direction, action), 'toPorts', 'icmps', ...narrowing]);

  const peers = context.attempt(() => readPeers(list, direction, fields, at));
  const groups = context.attempt(() => readPortGroups({ context, direction, action }, fields, at));
  const isNarrowed = listNarrowingFields(list, narrowing, fields, at);
  const failedClosed =
    peers === undefined || groups === undefined || scope.subjects.some(({ valid }) => !valid);
  if (failedClosed && action === 'allow') return [];

  const { path } = at;
  const rules: Rule[] = [];
  for (const { ports, portNames, field, isProxied, hasDnsRules } of groups ?? [ALL_PORTS_GROUP]) {
    if (ports.length + portNames.length === 0) continue;
    for (const [certaintyOfPeers, some] of entriesOf(peers ?? UNKNOWN_PEERS)) {
      const certainty =
        certaintyOfPeers === 'certain' && (isNarrowed || isProxied) ? 'assumed' : certaintyOfPeers;
      const rule = makeRule(scope, {
        path,
        action,
        peers: some,
        ports,
        portNames,
        portsField: field,
        failedClosed,
        certainty,
      });
      rules.push(rule);
      if (hasDnsRules) list.dnsRules.push(rule);
    }
  }
  return rules;
}

const UNKNOWN_PEERS: RulePeers = { certain: ANY_PEER, assumed: [], possible: [] };

function entriesOf(peers: RulePeers) {
  return (['certain', 'assumed', 'possible'] as const)
    .filter((certainty) => peers[certainty].length > 0)
    .map((certainty) => [certainty, peers[certainty]] as const);
}

/** Lists the fields that could keep a rule from matching, and says whether it has any. */
function listNarrowingFields(
  { context }: RuleList,
  names: readonly string[],
  fields: Fields,
  at: FieldPath,
): boolean {
  const present = names.filter((name) => {
    const value = fields[name];
    return !isOmitted(value) && !(isFields(value) && value.mode === 'disabled');
  });
  for (const name of present) {
    const message = 'is not modelled; the rule is taken to match, though this could keep it from matching';
    context.unmodelled.add('unmodelled-field', at.in(name), message, { value: fields[name] });
  }
  return present.length > 0;
}
