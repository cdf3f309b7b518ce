import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { Format } from '../../internal/kube/formats.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  ALL_PORTS,
  type Direction,
  isOmitted,
  joinPortEntries,
  PORT_NAME,
  type PortEntry,
  PROTOCOLS,
  portRange,
  type RulePorts,
  uniteAllPorts,
} from '../../policy/internal.js';
import type { CiliumPolicyContext } from './context.js';

/** One entry of a rule's `toPorts`. */
export interface PortGroup extends RulePorts {
  /** The path of its ports within the rule. */
  readonly field: string;
  /** Whether Cilium's proxy may refuse some of the traffic, for a reason that is not modelled. */
  readonly isProxied: boolean;
  readonly hasDnsRules: boolean;
}

export const ALL_PORTS_GROUP: PortGroup = {
  ports: ALL_PORTS,
  portNames: NO_ITEMS,
  field: 'toPorts',
  isProxied: false,
  hasDnsRules: false,
};

interface PortContext {
  readonly context: CiliumPolicyContext;
  readonly direction: Direction;
  readonly action: 'allow' | 'deny';
}

/** The kinds of layer 7 rule that an entry has. */
interface ProxyRules {
  readonly dns: boolean;
  readonly other: boolean;
}

const PROXY_FIELDS = ['rules', 'serverNames', 'terminatingTLS', 'originatingTLS', 'listener'];
const MAX_PORTS = 40;
const CRD_PROTOCOLS = ['TCP', 'UDP', 'SCTP', 'ANY', 'VRRP', 'IGMP', 'GRE', 'IPIP', 'IPV6', 'ESP', 'AH'];

/** The CRD checks only that a port starts with a digit, or ends like a name. */
const CRD_PORT: Format = {
  expected: 'a port number or a port name',
  accepts: (text) => /^\d|[a-z](?:-?\d)*$/i.test(text.slice(0, 100)),
};

/** Reads the `toPorts` and `icmps` of the rule at `at`. */
export function readPortGroups(within: PortContext, rule: Fields, at: FieldPath): readonly PortGroup[] {
  const hasIcmp = at.list(rule.icmps, 'icmps').length > 0;
  if (isOmitted(rule.toPorts)) return hasIcmp ? NO_ITEMS : [ALL_PORTS_GROUP];
  if (hasIcmp) within.context.drop(at, 'has both icmps and toPorts; give each a rule of its own');
  let index = 0;
  return at.items(rule.toPorts, 'toPorts', (item, inItem) => readPortGroup(within, item, index++, inItem));
}

function readPortGroup(
  within: PortContext,
  value: unknown,
  index: number,
  at: FieldPath,
): PortGroup | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  const isAllow = within.action === 'allow';
  at.noteUnknownFields(fields, isAllow ? ['ports', ...PROXY_FIELDS] : ['ports']);
  const proxy = isAllow ? readProxy(within, fields, at) : NO_PROXY;
  if (Array.isArray(fields.ports) && fields.ports.length > MAX_PORTS) {
    at.in('ports').report(
      'invalid-value',
      `expected at most ${MAX_PORTS} entries; got ${fields.ports.length}`,
    );
  }
  let position = 0;
  const entries = at.items(fields.ports, 'ports', (item, inItem) =>
    readPort(within.context, proxy, item, position++, inItem),
  );
  const { ports, portNames } = joinPortEntries(entries);
  return {
    ports,
    portNames,
    field: `toPorts[${index}].ports`,
    isProxied: proxy.narrows,
    hasDnsRules: proxy.dns,
  };
}

const NO_PROXY = { dns: false, other: false, narrows: false };

/** Checks the fields that send traffic through Cilium's proxy, and lists those that can refuse some of it. */
function readProxy(
  { context, direction }: PortContext,
  fields: Fields,
  at: FieldPath,
): ProxyRules & { narrows: boolean } {
  if (PROXY_FIELDS.every((name) => isOmitted(fields[name]))) return NO_PROXY;
  const inRules = at.in('rules');
  const rules = inRules.fields(fields.rules) ?? NO_FIELDS;
  inRules.noteUnknownFields(rules, ['http', 'kafka', 'dns', 'l7proto', 'l7']);
  const names = inRules.list(rules.dns, 'dns');
  const dns = names.length > 0;
  const other =
    ['http', 'kafka', 'l7'].some((name) => inRules.list(rules[name], name).length > 0) ||
    !isAbsent(rules.l7proto);

  const hasServerNames = at.list(fields.serverNames, 'serverNames').length > 0;
  if (dns && other) context.drop(inRules, 'has more than one kind of rule');
  if (dns && direction === 'ingress') context.drop(inRules, 'has DNS rules, which work only for egress');
  if (dns && isOmitted(fields.ports)) context.drop(inRules, 'has DNS rules, which need a port');
  if (hasServerNames && (dns || other) && isAbsent(fields.terminatingTLS)) {
    context.drop(at, 'has serverNames beside rules, which needs terminatingTLS');
  }
  if (!isAbsent(fields.listener) && (direction === 'ingress' || dns || other)) {
    context.drop(at.in('listener'), 'works only for egress, and not beside rules');
  }

  const allowsEveryName = names.some((entry) => isFields(entry) && entry.matchPattern === '*');
  const narrowing = PROXY_FIELDS.filter((name) =>
    name === 'rules' ? other || (dns && !allowsEveryName) : !isOmitted(fields[name]),
  );
  for (const name of narrowing) {
    const message =
      "is not modelled; these ports are taken as open, though Cilium's proxy may refuse some requests";
    context.unmodelled.add('unmodelled-field', at.in(name), message, { value: fields[name] });
  }
  return { dns, other, narrows: narrowing.length > 0 };
}

function readPort(
  context: CiliumPolicyContext,
  proxy: ProxyRules,
  value: unknown,
  index: number,
  at: FieldPath,
): PortEntry | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, ['port', 'endPort', 'protocol']);
  const given = at.oneOf(fields.protocol, 'protocol', CRD_PROTOCOLS) ?? 'ANY';
  const endPort = at.integer(fields.endPort, 'endPort', 0, LAST_PORT) ?? 0;
  if (isAbsent(fields.port)) return context.drop(at, 'has no port; for every port, write port: "0"');
  const text = at.string(fields.port, 'port', CRD_PORT);
  if (text === undefined) return undefined;
  if (proxy.other && given !== 'TCP') context.drop(at, 'must have protocol: TCP, since it has layer 7 rules');

  const protocols = PROTOCOLS.filter((protocol) => given === 'ANY' || given === protocol);
  const name = text.toLowerCase();
  if (PORT_NAME.accepts(name)) {
    return protocols.length === 0
      ? undefined
      : { name, protocol: given === 'ANY' ? undefined : protocols[0], index };
  }
  const port = parsePort(text);
  if (port === undefined)
    return context.drop(at.in('port'), `is neither a port number nor a port name: ${quote(text)}`);
  if (port === 0 && (proxy.dns || proxy.other))
    context.drop(at, 'is every port, which cannot have layer 7 rules');
  if (proxy.dns && endPort > port) context.drop(at, 'is a range, which cannot have DNS rules');
  const last = port === 0 ? LAST_PORT : Math.max(port, endPort);
  return uniteAllPorts(protocols.map((protocol) => portRange(protocol, Math.max(port, 1), last)));
}

/** Cilium reads a number with a leading zero as octal. */
function parsePort(text: string): number | undefined {
  if (!/^(?:0[0-7]*|[1-9]\d*)$/.test(text)) return undefined;
  const port = Number.parseInt(text, text.startsWith('0') ? 8 : 10);
  return port <= LAST_PORT ? port : undefined;
}
