import type { Condition, ConditionUpdate } from '../../internal/kube/next-condition.js';
import { MEANINGLESS_SELECTOR } from '../listeners/explain.js';
import { type HealthContext, listOutages, type OwnerState } from '../listeners/health.js';
import { type ConditionFailure, listSome } from '../model/condition-failure.js';
import type { GatewayAddress, StatusResult } from '../model/status-types.js';
import type { StatusSettings } from '../options/status-settings.js';
import type { GatewayTls } from '../read/read-gateway-tls.js';
import { readEntries } from '../read/stored-status.js';
import { type ListenerContext, unresolvedRefs, writeListeners } from './listener-status.js';
import { lastProgrammed, notProgrammed } from './programmed.js';
import { holdsUnless, type StatusDraft, startDraft } from './status-draft.js';

const OWNED_BY_KIND = {
  Gateway: ['Accepted', 'Programmed', 'ResolvedRefs', 'InsecureFrontendValidationMode'],
  ListenerSet: ['Accepted', 'Programmed'],
};

const INSECURE: ConditionUpdate = {
  type: 'InsecureFrontendValidationMode',
  status: 'True',
  reason: 'ConfigurationChanged',
  message: 'mode AllowInsecureFallback lets in clients that have no valid certificate',
};

/** The status of a Gateway or ListenerSet. */
export function writeOwnerStatus(
  state: OwnerState,
  health: HealthContext,
  context: ListenerContext,
): StatusResult | undefined {
  const { owner } = state;
  const { settings } = context;
  const draft = startDraft(owner.object, settings.now);
  if (draft === undefined) return undefined;
  const conditions = writeConditions(state, draft, health, settings);
  const listeners = writeListeners(state.listeners, draft, context);
  if (owner.kind === 'ListenerSet') return draft.finish<StatusResult>({ conditions, listeners });

  const attachedListenerSets = state.acceptedSets.length;
  draft.changed ||= draft.stored.attachedListenerSets !== attachedListenerSets;
  const addresses = settings.addressesOf(owner.key);
  if (addresses === undefined)
    return draft.finish<StatusResult>({ conditions, listeners, attachedListenerSets });
  draft.changed ||= !hasAddresses(draft, addresses);
  return draft.finish<StatusResult>({ addresses, conditions, listeners, attachedListenerSets });
}

function writeConditions(
  state: OwnerState,
  draft: StatusDraft,
  health: HealthContext,
  settings: StatusSettings,
): Condition[] {
  const { owner, refusal } = state;
  const stored = readEntries(draft.stored.conditions, draft.at.in('conditions'));
  // A Gateway with no accepted listener of its own may still serve those of its ListenerSets.
  const programmed =
    refusal && state.acceptedSets.length === 0
      ? notProgrammed(owner.kind === 'Gateway' ? { ...refusal, reason: 'Invalid' } : refusal)
      : (settings.programmedOf(owner.key, undefined) ?? lastProgrammed(stored, draft.generation));
  const updates = [acceptedCondition(state), programmed];
  if (owner.kind === 'Gateway') {
    const failure = checkClientCertificate(state, health) ?? checkListeners(state);
    updates.push(holdsUnless('ResolvedRefs', failure, 'all references resolve'));
    if (hasInsecureFallback(owner.tls)) updates.push(INSECURE);
  }
  return draft.conditions(stored, updates, OWNED_BY_KIND[owner.kind]);
}

function acceptedCondition({ owner, listeners, refusal }: OwnerState): ConditionUpdate {
  const isMeaningless = owner.kind === 'Gateway' && owner.allowedListeners.from === 'meaningless';
  const hint = isMeaningless ? `; its allowedListeners ${MEANINGLESS_SELECTOR}` : '';
  const refused = listeners.filter(({ resolved }) => resolved.refusal !== undefined);
  if (refusal || refused.length === 0)
    return holdsUnless('Accepted', refusal, `the ${owner.kind} is accepted${hint}`);
  const message = `some listeners are not accepted: ${listOutages(refused)}${hint}`;
  return { type: 'Accepted', status: 'True', reason: 'ListenersNotValid', message };
}

function checkClientCertificate(
  { gateway }: OwnerState,
  { references, certificates }: HealthContext,
): ConditionFailure | undefined {
  const reference = gateway.tls.clientCertificate;
  const reason = 'InvalidClientCertificateRef';
  if (reference === 'malformed') return { reason, message: 'spec.tls.backend is malformed' };
  return (
    reference &&
    references.check(gateway.object, reference, { ...certificates, wrongKind: reason, unusable: reason })
  );
}

function checkListeners({ listeners }: OwnerState): ConditionFailure | undefined {
  const names = listeners.filter(unresolvedRefs).map(({ resolved }) => resolved.spec.name);
  if (names.length === 0) return undefined;
  return {
    reason: 'ListenersNotResolved',
    message: `listeners have unresolved references: ${listSome(names, ', ')}`,
  };
}

function hasInsecureFallback({ frontend }: GatewayTls): boolean {
  if (frontend === undefined || frontend === 'malformed') return false;
  return [frontend.byDefault, ...frontend.byPort.values()].some((validation) => validation?.insecureFallback);
}

/** Whether these are the stored addresses. A load balancer may give them in another order each time. */
function hasAddresses(draft: StatusDraft, addresses: readonly GatewayAddress[]): boolean {
  const stored = readEntries(draft.stored.addresses, draft.at.in('addresses')).map(({ fields }) => fields);
  const isIn = (
    list: readonly { type?: unknown; value?: unknown }[],
    address: { type?: unknown; value?: unknown },
  ): boolean =>
    list.some(
      ({ type, value }) => value === address.value && (type ?? 'IPAddress') === (address.type ?? 'IPAddress'),
    );
  return (
    addresses.every((address) => isIn(stored, address)) && stored.every((address) => isIn(addresses, address))
  );
}
