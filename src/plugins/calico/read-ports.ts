import { describe } from '../../internal/data/describe.js';
import { type Fields, isAbsent, NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  EVERY_PORT,
  isOmitted,
  joinPortEntries,
  PORT_NAME,
  type PortEntry,
  PROTOCOLS,
  type Protocol,
  portRange,
  type RulePorts,
} from '../../policy/internal.js';
import type { Findings } from './findings.js';

/** What a rule's `protocol` and `notProtocol` leave of TCP, UDP and SCTP. */
export interface RuleProtocols {
  readonly matched: readonly Protocol[];
  /** Which ports the rule may list. Numbers need a `protocol` that has ports, and names need that or none. */
  readonly takes: 'numbers-and-names' | 'names' | 'nothing';
}

const NUMBERS_BY_NAME: ReadonlyMap<string, number> = /* @__PURE__ */ new Map([
  ['icmp', 1],
  ['tcp', 6],
  ['udp', 17],
  ['icmpv6', 58],
  ['sctp', 132],
  ['udplite', 136],
]);
const NUMBERS: Readonly<Record<Protocol, number>> = { TCP: 6, UDP: 17, SCTP: 132 };

export function readProtocols(rule: Fields, at: FieldPath, findings: Findings): RuleProtocols {
  const only = readProtocolNumber(rule.protocol, at.in('protocol'), findings);
  const except = readProtocolNumber(rule.notProtocol, at.in('notProtocol'), findings);
  const listed = PROTOCOLS.filter((protocol) => only === undefined || only === NUMBERS[protocol]);
  // Only an ICMP packet has an ICMP type.
  const isIcmp = [at.fields(rule.icmp, 'icmp'), at.fields(rule.notICMP, 'notICMP')].some(
    (icmp) => !isAbsent(icmp?.type),
  );
  return {
    matched: isIcmp ? NO_ITEMS : listed.filter((protocol) => except !== NUMBERS[protocol]),
    takes: isAbsent(rule.protocol) ? 'names' : listed.length > 0 ? 'numbers-and-names' : 'nothing',
  };
}

function readProtocolNumber(value: unknown, at: FieldPath, findings: Findings): number | undefined {
  if (isAbsent(value)) return undefined;
  if (!isNumberOrText(value)) return at.wrongType("a protocol's name or number", value);
  const number = /^\d+$/.test(`${value}`) ? Number(value) : NUMBERS_BY_NAME.get(`${value}`.toLowerCase());
  if (number !== undefined && number >= 1 && number <= 255) return number;
  const expected = 'TCP, UDP, SCTP, ICMP, ICMPv6, UDPLite or a number from 1 to 255';
  return findings.addFatal(at, `expected ${expected}; got ${describe(value)}`, value);
}

export function everyPortOf({ matched }: RuleProtocols): RulePorts {
  if (matched.length === PROTOCOLS.length) return EVERY_PORT;
  return joinPortEntries(matched.map((protocol) => portRange(protocol, 1, LAST_PORT)));
}

/** Reads `ports` or `notPorts`. Gives `undefined` if the list is absent, empty or invalid. */
export function readPorts(
  value: unknown,
  protocols: RuleProtocols,
  at: FieldPath,
  findings: Findings,
): RulePorts | undefined {
  if (isOmitted(value)) return undefined;
  let index = 0;
  const entries = at.attempt(() =>
    at.items(value, undefined, (item, inItem) => readPort(item, index++, protocols, inItem, findings)),
  );
  return entries && joinPortEntries(entries.flat());
}

/** One entry for each protocol that the rule matches. */
function readPort(
  value: unknown,
  index: number,
  { matched, takes }: RuleProtocols,
  at: FieldPath,
  findings: Findings,
): PortEntry[] | undefined {
  if (!isNumberOrText(value))
    return at.wrongType('a port number, a range such as "80:90", or a port name', value);
  const text = `${value}`;
  const [, start, end = start] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
  const [first, last] = [Number(start), Number(end)];
  const isName = start === undefined && PORT_NAME.accepts(text);
  if (!isName && !(first >= 1 && first <= last && last <= LAST_PORT)) {
    const expected = 'a number from 1 to 65535, an ascending range such as "80:90", or a port name';
    return findings.addFatal(at, `expected ${expected}; got ${describe(value)}`, value);
  }
  if (takes === 'nothing' || (takes === 'names' && !isName)) {
    return findings.addFatal(at, "needs the rule's protocol to be TCP, UDP or SCTP", value);
  }
  return matched.map((protocol) =>
    isName ? { name: text, protocol, index } : portRange(protocol, first, last),
  );
}

function isNumberOrText(value: unknown): value is number | string {
  return typeof value === 'string' || Number.isInteger(value);
}
