import { quote } from '../../internal/data/describe.js';
import { printKey } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import type { ListenerSettings } from '../options/settings.js';
import type { GatewaySpec } from '../read/read-owner.js';
import type { Conflict } from './conflicts.js';
import type { ResolvedListener } from './resolution.js';

/** Who reads a message. An `owner` of a ListenerSet is a tenant, so messages for it name no other object. */
export type Audience = 'operator' | 'owner';

/** Why a listener is not accepted, and what to change. */
export function explainRefusal(
  resolved: ResolvedListener,
  reader: Audience,
  settings: ListenerSettings,
): ConditionFailure | undefined {
  const { refusal: reason, conflict, spec } = resolved;
  if (reason === undefined) return undefined;
  if (conflict) return { reason, message: explainConflict(resolved, conflict, reader) };
  switch (reason) {
    case 'UnsupportedProtocol': {
      const supported = [...settings.protocols.keys()].join(', ');
      return {
        reason,
        message: `protocol ${quote(spec.protocol)} is not supported; use one of ${supported}`,
      };
    }
    case 'NoValidCACertificate': {
      const cause = joinFailures(authorityFailures(resolved, reader))?.message;
      return { reason, message: `no CA certificate for validating clients can be used: ${cause}` };
    }
    case 'NotAllowed':
      return explainNotAllowed(resolved.member.gateway);
    default:
      return { reason, message: `${malformedPart(resolved)} is malformed; the API server would refuse it` };
  }
}

function malformedPart({ spec, member }: ResolvedListener): string {
  if (spec.malformed) return `spec.listeners[${spec.index}]`;
  return member.owner.isValid ? "the Gateway's spec.tls" : `another part of the ${member.owner.kind}`;
}

export function explainNotAllowed({ allowedListeners }: GatewaySpec): ConditionFailure {
  const cause =
    allowedListeners.from === 'meaningless' ? MEANINGLESS_SELECTOR : 'does not admit this namespace';
  return { reason: 'NotAllowed', message: `the Gateway's allowedListeners ${cause}` };
}

export const MEANINGLESS_SELECTOR = 'has a missing or invalid selector, so it admits no namespace';

/**
 * The failures of the CA references that apply to a listener. They name the Gateway's objects, which are
 * hidden from a tenant.
 */
export function authorityFailures(resolved: ResolvedListener, reader: Audience): readonly ConditionFailure[] {
  const { failures } = resolved.authorities;
  if (!isTenant(resolved, reader)) return failures;
  return failures.map(({ reason }) => ({
    reason,
    message: 'a CA reference of the Gateway does not resolve',
  }));
}

export function explainConflict(
  resolved: ResolvedListener,
  { reason, rivals }: Conflict<ResolvedListener>,
  reader: Audience,
): string {
  const { port, protocol, hostname } = resolved.spec;
  const [rival = resolved] = rivals;
  const others = rivals.length > 1 && !isTenant(resolved, reader) ? ' and others' : '';
  const holder = `${nameRival(resolved, rival, reader)}${others}`;
  if (reason === 'ProtocolConflict')
    return `${protocol} cannot share port ${port} with ${holder}; use another port`;
  return hostname === undefined
    ? `port ${port} with no hostname is also claimed by ${holder}; set a hostname, or use another port`
    : `hostname "${hostname}" on port ${port} is also claimed by ${holder}; use another hostname or port`;
}

/** Names a rival listener in a message about `resolved`, with only what the reader may know. */
export function nameRival(
  resolved: ResolvedListener,
  { spec, member: { owner } }: ResolvedListener,
  reader: Audience,
): string {
  const listener = `${spec.protocol} listener ${quote(spec.name)}`;
  if (owner === resolved.member.owner) return listener;
  if (!isTenant(resolved, reader)) {
    return `${listener} of ${printKey(owner.kind, owner.object.namespace, owner.object.name)}`;
  }
  return owner === resolved.member.gateway
    ? 'a listener of the parent Gateway'
    : 'a listener of another object';
}

function isTenant(resolved: ResolvedListener, reader: Audience): boolean {
  return reader === 'owner' && resolved.member.owner.kind === 'ListenerSet';
}

/** `listener "web" of Gateway/infra/main`, for an operator. */
export function printListener({ spec, member: { owner } }: ResolvedListener): string {
  return `listener ${quote(spec.name)} of ${printKey(owner.kind, owner.object.namespace, owner.object.name)}`;
}
