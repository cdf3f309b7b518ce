import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { AddressSet, FAMILIES, type IpFamily, onlyFamily } from '../../ip/internal.js';
import { hasUnrenderedVariable, isOmitted } from '../../policy/internal.js';
import { accountLabels, accountNames, peerNamespaces } from './endpoint-labels.js';
import type { Findings } from './findings.js';
import type { CalicoSelector } from './parse-selector.js';
import { checkDomains, readNets } from './read-nets.js';
import { joinSelectors, readSelectorField, type SelectorField } from './read-selector.js';

/**
 * A rule's `source` or `destination`, without its ports. Every part that is present must hold. A part that could
 * not be read is absent, so the entity then matches too much.
 */
export interface EntityRule {
  readonly field: 'source' | 'destination';
  readonly at: FieldPath;
  /** `nets` less `notNets`. */
  readonly addresses: AddressSet | undefined;
  readonly selection: EntitySelection | undefined;
  readonly service: { readonly namespace: string; readonly name: string } | undefined;
}

/** The pods and network sets for which an expression holds. */
export interface EntitySelection {
  readonly expression: CalicoSelector;
  /** The one namespace to look in, if there is one. */
  readonly namespace: string | undefined;
  /** Whether the entity matches every end but these, outside addresses included. */
  readonly isNegated: boolean;
}

const ENTITY_FIELDS = [
  'nets',
  'notNets',
  'selector',
  'notSelector',
  'namespaceSelector',
  'serviceAccounts',
  'services',
  'ports',
  'notPorts',
  'domains',
];

/** `namespace` is the policy's, or `undefined` for a global policy. */
export function readEntity(
  field: EntityRule['field'],
  fields: Fields,
  namespace: string | undefined,
  at: FieldPath,
  findings: Findings,
): EntityRule {
  at.noteUnknownFields(fields, ENTITY_FIELDS);
  checkDomains(fields.domains, at.in('domains'), findings);
  return {
    field,
    at,
    addresses: readAddresses(fields, at, findings),
    selection: readSelection(fields, namespace, at, findings),
    service: readServiceMatch(fields.services, namespace, at.in('services')),
  };
}

export function everyAddressOf(family: IpFamily): AddressSet {
  return AddressSet.from(family === 'ipv4' ? '0.0.0.0/0' : '::/0');
}

function readAddresses({ nets, notNets }: Fields, at: FieldPath, findings: Findings): AddressSet | undefined {
  const included = isOmitted(nets) ? undefined : readNets(nets, at.in('nets'), findings);
  const excluded = isOmitted(notNets) ? undefined : readNets(notNets, at.in('notNets'), findings);
  if (excluded === undefined) return included;
  // Calico leaves a rule out for a family of which a list has no address, even if the list is `notNets`.
  const family = FAMILIES.find((one) => onlyFamily(excluded, one).equals(excluded));
  const rest = family ? everyAddressOf(family).subtract(excluded) : excluded.complement();
  return included?.intersect(rest) ?? rest;
}

function readSelection(
  fields: Fields,
  namespace: string | undefined,
  at: FieldPath,
  findings: Findings,
): EntitySelection | undefined {
  const namespaces = readSelectorField(
    fields.namespaceSelector,
    at.in('namespaceSelector'),
    findings,
    peerNamespaces,
  );
  const included = joinSelectors([
    namespaces,
    readSelectorField(fields.selector, at.in('selector'), findings),
    readAccounts(fields.serviceAccounts, at.in('serviceAccounts'), findings),
  ]);
  const excluded = readSelectorField(fields.notSelector, at.in('notSelector'), findings);
  if (included === undefined && namespace === undefined && typeof excluded === 'object') {
    return { expression: excluded, namespace, isNegated: true };
  }
  const expression = joinSelectors([
    included,
    typeof excluded === 'object' ? { type: 'not', operand: excluded } : excluded,
  ]);
  if (typeof expression !== 'object') return undefined;
  return { expression, namespace: namespaces ? undefined : namespace, isNegated: false };
}

function readAccounts(value: unknown, at: FieldPath, findings: Findings): SelectorField {
  const fields = at.attempt(() => at.fields(value) ?? NO_FIELDS);
  if (fields === undefined) return 'invalid';
  at.noteUnknownFields(fields, ['names', 'selector']);
  return joinSelectors([
    readAccountNames(fields.names, at.in('names'), findings),
    readSelectorField(fields.selector, at.in('selector'), findings, accountLabels),
  ]);
}

function readAccountNames(value: unknown, at: FieldPath, findings: Findings): SelectorField {
  if (isOmitted(value)) return undefined;
  const names = at.attempt(() => at.items(value, undefined, (name, inItem) => inItem.string(name ?? '')));
  if (names === undefined) return 'invalid';
  const unrendered = names.find(hasUnrenderedVariable);
  return unrendered === undefined ? accountNames(names) : (findings.addVariable(at, unrendered) ?? 'unread');
}

function readServiceMatch(
  value: unknown,
  namespace: string | undefined,
  at: FieldPath,
): EntityRule['service'] {
  const fields = at.fields(value);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, ['name', 'namespace']);
  return at.attempt(() => ({
    namespace: at.string(fields.namespace, 'namespace') || (namespace ?? ''),
    name: at.string(fields.name, 'name') ?? '',
  }));
}
