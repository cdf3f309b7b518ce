import { type Fields, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import { withItem } from '../model/short-list.js';
import type { RouteParentStatus, StatusResult } from '../model/status-types.js';
import type { KnownBackends, StatusSettings } from '../options/status-settings.js';
import { isKind, isSameParent, type ParentRef, SERVICE } from '../read/read-reference.js';
import { readBackends } from '../read/read-route.js';
import { type Entry, readEntries } from '../read/stored-status.js';
import { MISSING, type References, type Target, type Usage } from '../references/references.js';
import type { ParentVerdict, RouteState } from '../routes/attachment.js';
import { asStored, holdsUnless, type StatusDraft, startDraft } from './status-draft.js';

/** The API server refuses a longer list. */
const MOST_PARENTS = 32;
const OWNED = ['Accepted', 'ResolvedRefs'];
const MALFORMED_BACKENDS: ConditionFailure = {
  reason: 'BackendNotFound',
  message: 'spec.rules is malformed',
};

/** Writes the status of routes of every kind. */
export class RouteStatusWriter {
  private readonly backends: Usage;

  constructor(
    private readonly references: References,
    private readonly settings: StatusSettings,
  ) {
    const services = references.services();
    const targets = settings.backendKinds.map((known) => toTarget(known, services));
    this.backends = { targets, wrongKind: 'InvalidKind', unusable: 'BackendNotFound' };
  }

  /** Gives `undefined` for a route that has no parent of ours and no entry of ours. */
  write(route: RouteState): StatusResult | undefined {
    const { object } = route.spec;
    if (!route.parents.some(isKnown) && !this.hasOurEntry(object.fields.status)) return undefined;
    const draft = startDraft(object, this.settings.now);
    if (draft === undefined) return undefined;
    const resolvedRefs = holdsUnless('ResolvedRefs', this.checkBackends(object), 'all references resolve');

    let parents: readonly RouteParentStatus[] = NO_ITEMS;
    let pending = route.parents;
    for (const { fields, at } of readEntries(draft.stored.parents, draft.at.in('parents'))) {
      if (fields.controllerName !== this.settings.name) {
        parents = withItem(parents, asStored(fields));
        continue;
      }
      const verdict = findVerdict(pending, at.fields(fields.parentRef, 'parentRef') ?? NO_FIELDS);
      pending = pending.filter((other) => other !== verdict);
      const conditions = readEntries(fields.conditions, at.in('conditions'));
      const mayBeCurrent = verdict !== undefined || !route.spec.hasAllParents || draft.isBehind(conditions);
      if (verdict?.known) parents = withItem(parents, this.entry(draft, verdict, resolvedRefs, conditions));
      else if (mayBeCurrent) parents = withItem(parents, asStored(fields));
      else draft.changed = true;
    }
    for (const verdict of pending) {
      if (!verdict.known || parents.length >= MOST_PARENTS) continue;
      parents = withItem(parents, this.entry(draft, verdict, resolvedRefs, NO_ITEMS));
    }
    return draft.finish({ parents: parents.length > 0 ? parents : [] });
  }

  private hasOurEntry(status: unknown): boolean {
    const parents = isFields(status) ? status.parents : undefined;
    if (!Array.isArray(parents)) return false;
    return parents.some((entry: unknown) => isFields(entry) && entry.controllerName === this.settings.name);
  }

  private checkBackends(object: InputObject): ConditionFailure | undefined {
    const backends = readBackends(object);
    if (backends === undefined) return MALFORMED_BACKENDS;
    const faults: ConditionFailure[] = [];
    for (const backend of backends) {
      const fault = this.references.check(object, backend, this.backends);
      if (fault) faults.push(fault);
    }
    return joinFailures(faults);
  }

  private entry(
    draft: StatusDraft,
    { ref, refusal }: ParentVerdict,
    resolvedRefs: ConditionUpdate,
    stored: readonly Entry[],
  ): RouteParentStatus {
    const updates = [holdsUnless('Accepted', refusal, 'the route is accepted'), resolvedRefs];
    return {
      parentRef: printParentRef(ref),
      controllerName: this.settings.name ?? '',
      conditions: draft.conditions(stored, updates, OWNED),
    };
  }
}

function isKnown({ known }: ParentVerdict): boolean {
  return known;
}

function findVerdict(verdicts: readonly ParentVerdict[], written: Fields): ParentVerdict | undefined {
  return verdicts.find(({ ref }) => isSameParent(ref, written));
}

function toTarget(known: KnownBackends, services: Target): Target {
  const { group, kind, existing } = known;
  if (existing === undefined && isKind(known, SERVICE)) return services;
  const exists = (namespace: string, name: string): boolean => existing?.has(`${namespace}/${name}`) ?? true;
  return { group, kind, find: (namespace, name) => (exists(namespace, name) ? undefined : MISSING) };
}

function printParentRef({
  group,
  kind,
  namespace,
  name,
  sectionName,
  port,
}: ParentRef): RouteParentStatus['parentRef'] {
  const printed: { name: string } & Record<string, string | number> = { group, kind, name };
  if (namespace !== undefined) printed.namespace = namespace;
  if (sectionName !== undefined) printed.sectionName = sectionName;
  if (port !== undefined) printed.port = port;
  return printed;
}
