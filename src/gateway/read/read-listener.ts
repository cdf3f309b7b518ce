import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readStringPairs } from '../../internal/read/label-list.js';
import { GATEWAY_GROUP, PROTOCOLS } from '../model/protocols.js';
import { type NamespaceRule, readNamespaceRule, UNREADABLE_RULE } from './namespaces.js';
import { type GroupKind, type Reference, readGroupKind, readReference, SECRET } from './read-reference.js';
import { HOSTNAME, PROTOCOL, readItems, readPartly } from './schema.js';

/** One entry of `spec.listeners`. */
export interface ListenerSpec extends ListenerTls, AllowedRoutes {
  /** Its position in `spec.listeners`, used only in the paths of problems. */
  readonly index: number;
  /** If they are invalid, `name` and `protocol` are `""` and `port` is 0. */
  readonly name: string;
  readonly port: number;
  readonly protocol: string;
  readonly hostname: string | undefined;
  /**
   * Set if the API server would refuse the listener: `identity` for its name, port, protocol or hostname,
   * and `detail` for any other field.
   */
  malformed: 'identity' | 'detail' | undefined;
}

interface ListenerTls {
  readonly terminates: boolean;
  /** Empty in mode Passthrough. Absent if `tls` is malformed. */
  readonly certificates: readonly Reference[] | undefined;
}

interface AllowedRoutes {
  readonly namespaces: NamespaceRule;
  /** An empty list allows every kind that fits the protocol. */
  readonly kinds: readonly GroupKind[];
}

/** Reads the items of `spec.listeners` at `at`, for an owner in `namespace`. */
export function readListeners(items: readonly unknown[], namespace: string, at: FieldPath): ListenerSpec[] {
  const listeners: ListenerSpec[] = [];
  const byName = new Map<string, ListenerSpec>();
  for (let index = 0; index < items.length; index++) {
    const itemAt = at.in(index);
    const fields = itemAt.fields(items[index] ?? NO_FIELDS);
    if (fields === undefined) continue;
    const listener = readListener(fields, index, namespace, itemAt);
    listeners.push(listener);
    const duplicate = byName.get(listener.name);
    if (duplicate) reportDuplicateName(duplicate, listener, itemAt);
    if (listener.name !== '') byName.set(listener.name, listener);
  }
  return listeners;
}

function reportDuplicateName(earlier: ListenerSpec, later: ListenerSpec, at: FieldPath): void {
  const message = `${quote(later.name)} is also the name of spec.listeners[${earlier.index}]; rename one`;
  at.in('name').report('duplicate', message);
  earlier.malformed ??= 'detail';
  later.malformed ??= 'detail';
}

function readListener(fields: Fields, index: number, namespace: string, at: FieldPath): ListenerSpec {
  const identity = readPartly(at, () => readIdentity(fields, at));
  const { name, port, protocol, hostname } = identity.value;
  const tls = at.attempt(() => readTls(fields.tls, protocol, at.in('tls')));
  const allowed = readPartly(at, () =>
    readAllowedRoutes(fields.allowedRoutes, namespace, at.in('allowedRoutes')),
  );
  const { terminates, certificates } = tls ?? MALFORMED_TLS;
  const { kinds } = allowed.value;
  // An invalid hostname reads as absent, which would match every route. So such a listener admits none.
  const namespaces = identity.isValid && allowed.isValid ? allowed.value.namespaces : UNREADABLE_RULE;
  const malformed = !identity.isValid ? 'identity' : tls && allowed.isValid ? undefined : 'detail';
  return { index, name, port, protocol, hostname, malformed, terminates, certificates, namespaces, kinds };
}

function readIdentity(
  fields: Fields,
  at: FieldPath,
): Pick<ListenerSpec, 'name' | 'port' | 'protocol' | 'hostname'> {
  const name = at.string(at.required(fields.name, 'name'), 'name', DNS_SUBDOMAIN) ?? '';
  const port = at.integer(at.required(fields.port, 'port'), 'port', 1, LAST_PORT) ?? 0;
  const protocol = at.string(at.required(fields.protocol, 'protocol'), 'protocol', PROTOCOL) ?? '';
  const hostname = at.string(fields.hostname, 'hostname', HOSTNAME);
  if (hostname !== undefined && PROTOCOLS.get(protocol)?.hasHostnames === false) {
    at.in('hostname').report('invalid-value', `is not allowed with protocol ${protocol}; remove it`);
  }
  return { name, port, protocol, hostname };
}

const NO_TLS: ListenerTls = { terminates: false, certificates: NO_ITEMS };
const MALFORMED_TLS: ListenerTls = { terminates: false, certificates: undefined };

function readTls(value: unknown, protocol: string, at: FieldPath): ListenerTls | undefined {
  if (isAbsent(value)) {
    if (protocol !== 'TLS') return NO_TLS;
    return at.report('required', 'is required with protocol TLS; give certificateRefs, or mode: Passthrough');
  }
  const fields = at.fields(value);
  if (fields === undefined) return undefined;
  if ((PROTOCOLS.get(protocol)?.family ?? 'TLS') !== 'TLS') {
    return at.report(
      'invalid-value',
      `is not allowed with protocol ${protocol}; remove it, or use HTTPS or TLS`,
    );
  }
  const tls = at.attempt(() => readTlsFields(fields, protocol, at));
  if (tls === undefined) return undefined;
  if (!tls.terminates) return NO_TLS;
  if (tls.certificates.length > 0 || tls.hasOptions) return tls;
  return at
    .in('certificateRefs')
    .report('required', 'is required in mode Terminate, unless options are given');
}

function readTlsFields(
  fields: Fields,
  protocol: string,
  at: FieldPath,
): { terminates: boolean; certificates: Reference[]; hasOptions: boolean } {
  const terminates = at.oneOf(fields.mode, 'mode', ['Terminate', 'Passthrough']) !== 'Passthrough';
  if (!terminates && protocol === 'HTTPS') {
    at.in('mode').report('invalid-value', 'must be Terminate with protocol HTTPS; use TLS for Passthrough');
  }
  const certificates = readItems(fields.certificateRefs, 'certificateRefs', 64, at, (item, itemAt) =>
    readReference(item, SECRET, itemAt),
  );
  return { terminates, certificates, hasOptions: readStringPairs(fields.options, 'options', at).length > 0 };
}

function readAllowedRoutes(value: unknown, namespace: string, at: FieldPath): AllowedRoutes {
  const fields = at.fields(value) ?? NO_FIELDS;
  const choices = ['Same', 'All', 'Selector'] as const;
  return {
    namespaces: readNamespaceRule(fields.namespaces, choices, namespace, at.in('namespaces')),
    kinds: readItems(fields.kinds, 'kinds', 8, at, (item, itemAt) =>
      readGroupKind(item, { group: GATEWAY_GROUP }, itemAt),
    ),
  };
}
