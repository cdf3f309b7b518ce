import { quote } from '../../internal/data/describe.js';
import { printKey } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import type { Settings } from '../options/settings.js';
import type { GatewaySpec } from '../read/read-owner.js';
import type { Conflict } from './conflicts.js';
import type { ResolvedListener } from './resolution.js';

/** Who reads a message. The owner of a ListenerSet is a tenant, who must learn nothing of other objects. */
export type Reader = 'operator' | 'owner';

/** Why a listener is not accepted, and what to change. */
export function explainRefusal(
  verdict: ResolvedListener,
  reader: Reader,
  settings: Settings,
): ConditionFailure | undefined {
  const { refusal: reason, conflict, spec } = verdict;
  if (reason === undefined) return undefined;
  if (conflict) return { reason, message: explainConflict(verdict, conflict, reader) };
  switch (reason) {
    case 'UnsupportedProtocol': {
      const supported = [...settings.protocols.keys()].join(', ');
      return {
        reason,
        message: `protocol ${quote(spec.protocol)} is not supported; use one of ${supported}`,
      };
    }
    case 'NoValidCACertificate': {
      const cause = joinFailures(authorityFaults(verdict, reader))?.message;
      return { reason, message: `no CA certificate for validating clients can be used: ${cause}` };
    }
    case 'NotAllowed':
      return explainNotAllowed(verdict.member.gateway);
    default:
      return { reason, message: `${malformedPart(verdict)} is malformed; the API server would refuse it` };
  }
}

function malformedPart({ spec, member }: ResolvedListener): string {
  if (spec.malformed) return `spec.listeners[${spec.index}]`;
  return member.owner.sound ? "the Gateway's spec.tls" : `another part of the ${member.owner.kind}`;
}

export function explainNotAllowed({ allowedListeners }: GatewaySpec): ConditionFailure {
  const cause =
    allowedListeners.from === 'meaningless' ? MEANINGLESS_SELECTOR : 'does not admit this namespace';
  return { reason: 'NotAllowed', message: `the Gateway's allowedListeners ${cause}` };
}

export const MEANINGLESS_SELECTOR = 'has a missing or invalid selector, so it admits no namespace';

/** The faults of the CA references that apply to a listener. They are its Gateway's, and name its objects. */
export function authorityFaults(verdict: ResolvedListener, reader: Reader): readonly ConditionFailure[] {
  const { faults } = verdict.authorities;
  if (!isTenant(verdict, reader)) return faults;
  return faults.map(({ reason }) => ({ reason, message: 'a CA reference of the Gateway does not resolve' }));
}

export function explainConflict(
  verdict: ResolvedListener,
  { reason, rivals }: Conflict<ResolvedListener>,
  reader: Reader,
): string {
  const { port, protocol, hostname } = verdict.spec;
  const [rival = verdict] = rivals;
  const others = rivals.length > 1 && !isTenant(verdict, reader) ? ' and others' : '';
  const holder = `${nameRival(verdict, rival, reader)}${others}`;
  if (reason === 'ProtocolConflict')
    return `${protocol} cannot share port ${port} with ${holder}; use another port`;
  return hostname === undefined
    ? `port ${port} with no hostname is also claimed by ${holder}; set a hostname, or use another port`
    : `hostname "${hostname}" on port ${port} is also claimed by ${holder}; use another hostname or port`;
}

/** A listener as `verdict`'s reader may know it. */
export function nameRival(
  verdict: ResolvedListener,
  { spec, member: { owner } }: ResolvedListener,
  reader: Reader,
): string {
  const listener = `${spec.protocol} listener ${quote(spec.name)}`;
  if (owner === verdict.member.owner) return listener;
  if (!isTenant(verdict, reader)) {
    return `${listener} of ${printKey(owner.kind, owner.object.namespace, owner.object.name)}`;
  }
  return owner === verdict.member.gateway
    ? 'a listener of the parent Gateway'
    : 'a listener of another object';
}

function isTenant(verdict: ResolvedListener, reader: Reader): boolean {
  return reader === 'owner' && verdict.member.owner.kind === 'ListenerSet';
}
