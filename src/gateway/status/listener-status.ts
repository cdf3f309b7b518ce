import { isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import { authorityFailures, MEANINGLESS_SELECTOR } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import type { ListenerStatus } from '../model/status-types.js';
import type { StatusSettings } from '../options/status-settings.js';
import { readEntries, type StoredEntry } from '../read/stored-status.js';
import { lastProgrammed, notProgrammed } from './programmed.js';
import { asStored, holdsUnless, type StatusDraft } from './status-draft.js';

const OWNED = ['Accepted', 'Programmed', 'ResolvedRefs', 'Conflicted', 'OverlappingTLSConfig'];

const OVERLAPPING: ConditionUpdate = {
  type: 'OverlappingTLSConfig',
  status: 'True',
  reason: 'OverlappingHostnames',
  message:
    'the hostname overlaps that of another listener on this port, so clients may reuse a connection for both',
};

/** What every listener's status of one call shares. */
export interface ListenerContext {
  readonly settings: StatusSettings;
  /** How many routes attach. A listener with none is absent. */
  readonly routeCounts: ReadonlyMap<ListenerState, number>;
  readonly overlapping: ReadonlySet<ListenerState>;
}

/** `status.listeners`: one entry for each name in `spec.listeners`. */
export function writeListeners(
  listeners: readonly ListenerState[],
  draft: StatusDraft,
  context: ListenerContext,
): ListenerStatus[] {
  const stored = readEntries(draft.stored.listeners, draft.at.in('listeners'));
  const storedByName = new Map(stored.map((entry) => [entry.fields.name, entry]));
  const statuses: ListenerStatus[] = [];
  for (const [name, listener] of listenersByName(listeners)) {
    statuses.push(writeListener(listener, storedByName.get(name), draft, context));
    storedByName.delete(name);
  }
  for (const { fields, at } of storedByName.values()) {
    if (draft.isBehind(readEntries(fields.conditions, at.in('conditions')))) statuses.push(asStored(fields));
  }
  draft.changed ||= statuses.length !== stored.length;
  return statuses;
}

/** Skips unnamed listeners. If a name is repeated, prefers the accepted one. */
function listenersByName(listeners: readonly ListenerState[]): Map<string, ListenerState> {
  const byName = new Map<string, ListenerState>();
  for (const listener of listeners) {
    const { spec, refusal } = listener.resolved;
    if (spec.name !== '' && (refusal === undefined || !byName.has(spec.name)))
      byName.set(spec.name, listener);
  }
  return byName;
}

function writeListener(
  listener: ListenerState,
  stored: StoredEntry | undefined,
  draft: StatusDraft,
  context: ListenerContext,
): ListenerStatus {
  const { resolved, kinds, outage } = listener;
  const attachedRoutes = context.routeCounts.get(listener) ?? 0;
  const { name, namespaces } = resolved.spec;
  const conditions = stored ? readEntries(stored.fields.conditions, stored.at.in('conditions')) : [];
  const hint = namespaces.from === 'meaningless' ? `, but its allowedRoutes ${MEANINGLESS_SELECTOR}` : '';
  const updates = [
    holdsUnless('Accepted', resolved.refusal && outage, `the listener is accepted${hint}`),
    outage
      ? notProgrammed(outage)
      : (context.settings.programmedOf(resolved.member.owner.key, name) ??
        lastProgrammed(conditions, draft.generation)),
    holdsUnless('ResolvedRefs', unresolvedRefs(listener), 'all references resolve'),
  ];
  if (resolved.conflict && outage) updates.push({ type: 'Conflicted', status: 'True', ...outage });
  if (context.overlapping.has(listener)) updates.push(OVERLAPPING);

  const old = stored?.fields ?? NO_FIELDS;
  draft.changed ||= old.attachedRoutes !== attachedRoutes || !listsKinds(old.supportedKinds ?? [], kinds);
  return {
    name,
    supportedKinds: kinds.map((kind) => ({ group: GATEWAY_GROUP, kind })),
    attachedRoutes,
    conditions: draft.conditions(conditions, updates, OWNED),
  };
}

/** Why a listener is `ResolvedRefs=False`. */
export function unresolvedRefs({ resolved, failures }: ListenerState): ConditionFailure | undefined {
  return joinFailures(authorityFailures(resolved, 'owner').concat(failures));
}

/** Whether stored `supportedKinds` are these, in any order, and with or without the default group. */
function listsKinds(stored: unknown, kinds: readonly string[]): boolean {
  if (!Array.isArray(stored) || stored.length !== kinds.length) return false;
  const names = (entry: unknown, kind: string): boolean =>
    isFields(entry) && entry.kind === kind && (entry.group ?? GATEWAY_GROUP) === GATEWAY_GROUP;
  return kinds.every((kind) => stored.some((entry) => names(entry, kind)));
}
