import { describe } from '../../internal/data/describe.js';
import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { IpFamily } from '../../ip/internal.js';
import type { Action, RulePorts } from '../../policy/internal.js';
import { readAndCheck } from '../shared/read-and-check.js';
import { Findings } from './findings.js';
import { type EntityRule, readEntity } from './read-entity.js';
import { everyPortOf, readPorts, readProtocols } from './read-ports.js';

/** A rule as it is written, before its network sets and Services are looked up. */
export interface CalicoRule {
  readonly at: FieldPath;
  readonly action: Action | 'log';
  /** Absent if the rule as a whole cannot be read. */
  readonly match: RuleMatch | undefined;
  readonly isValid: boolean;
  readonly findings: Findings;
}

/** A field that is invalid or unread is left out, so the match may be wider than the rule. */
export interface RuleMatch {
  readonly family: IpFamily | undefined;
  readonly source: EntityRule;
  readonly destination: EntityRule;
  readonly ports: RulePorts;
  readonly exceptPorts: RulePorts | undefined;
  readonly http: Fields | undefined;
}

const RULE_FIELDS = [
  'action',
  'ipVersion',
  'protocol',
  'notProtocol',
  'icmp',
  'notICMP',
  'source',
  'destination',
  'http',
  'metadata',
];

/** `namespace` is the policy's, or `undefined` for a global policy. */
export function readRule(value: unknown, namespace: string | undefined, at: FieldPath): CalicoRule {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return unreadableRule(at);
  const findings = new Findings();
  at.noteUnknownFields(fields, RULE_FIELDS);
  const action = readAction(fields.action, at.in('action'), findings);
  const [match, isValid] = readAndCheck(at, () => readMatch(fields, namespace, at, findings));
  return { at, action: action ?? 'deny', match, isValid: isValid && action !== undefined, findings };
}

export function unreadableRule(at: FieldPath): CalicoRule {
  return { at, action: 'deny', match: undefined, isValid: false, findings: new Findings() };
}

function readAction(value: unknown, at: FieldPath, findings: Findings): CalicoRule['action'] | undefined {
  const text = at.string(at.required(value === '' ? undefined : value));
  if (text === undefined) return undefined;
  // Calico compares `Pass` as it is written, and the other three in lower case.
  if (text === 'Pass') return 'pass';
  const action = (['allow', 'deny', 'log'] as const).find((known) => known === text.toLowerCase());
  return action ?? findings.addFatal(at, `expected Allow, Deny, Log or Pass; got ${describe(text)}`, text);
}

function readMatch(
  fields: Fields,
  namespace: string | undefined,
  at: FieldPath,
  findings: Findings,
): RuleMatch {
  const protocols = readProtocols(fields, at, findings);
  const source = at.fields(fields.source, 'source') ?? NO_FIELDS;
  const destination = at.fields(fields.destination, 'destination') ?? NO_FIELDS;
  const inSource = at.in('source');
  const inDestination = at.in('destination');
  for (const field of ['ports', 'notPorts']) {
    if (readPorts(source[field], protocols, inSource.in(field), findings) === undefined) continue;
    findings.addUnread(inSource.in(field), 'is not read, since a query has no source port', source[field]);
  }
  let ports = readPorts(destination.ports, protocols, inDestination.in('ports'), findings);
  if (ports?.portNames.length && !isAbsent(destination.services)) {
    ports = findings.addUnread(
      inDestination.in('ports'),
      'is not read, since it has a name beside services',
      destination.ports,
    );
  }
  return {
    family: readIpVersion(fields.ipVersion, at.in('ipVersion'), findings),
    source: readEntity('source', source, namespace, inSource, findings),
    destination: readEntity('destination', destination, namespace, inDestination, findings),
    ports: ports ?? everyPortOf(protocols),
    exceptPorts: readPorts(destination.notPorts, protocols, inDestination.in('notPorts'), findings),
    http: at.fields(fields.http, 'http'),
  };
}

function readIpVersion(value: unknown, at: FieldPath, findings: Findings): IpFamily | undefined {
  if (isAbsent(value)) return undefined;
  if (typeof value !== 'number') return at.wrongType('a number', value);
  if (value === 4 || value === 6) return `ipv${value}`;
  return findings.addFatal(at, `expected 4 or 6; got ${value}`, value);
}
