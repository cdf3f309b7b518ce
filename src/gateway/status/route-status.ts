import { type Fields, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import type { RouteParentStatus, StatusResult } from '../model/status-types.js';
import type { KnownBackends, StatusSettings } from '../options/status-settings.js';
import { isKind, isSameParent, type ParentRef, SERVICE } from '../read/read-reference.js';
import { readBackends } from '../read/read-route.js';
import { readEntries, type StoredEntry } from '../read/stored-status.js';
import {
  MISSING,
  type References,
  type ReferenceTarget,
  type ReferenceUsage,
} from '../references/references.js';
import type { ParentAttachment, RouteState } from '../routes/attachment.js';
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
  private readonly backends: ReferenceUsage;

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

    const parents: RouteParentStatus[] = [];
    let pending = route.parents;
    for (const { fields, at } of readEntries(draft.stored.parents, draft.at.in('parents'))) {
      if (fields.controllerName !== this.settings.name) {
        parents.push(asStored(fields));
        continue;
      }
      const parent = findAttachment(pending, at.fields(fields.parentRef, 'parentRef') ?? NO_FIELDS);
      pending = pending.filter((other) => other !== parent);
      const conditions = readEntries(fields.conditions, at.in('conditions'));
      const mayBeCurrent = parent !== undefined || !route.spec.hasAllParents || draft.isBehind(conditions);
      if (parent?.known) parents.push(this.entry(draft, parent, resolvedRefs, conditions));
      else if (mayBeCurrent) parents.push(asStored(fields));
      else draft.changed = true;
    }
    for (const parent of pending) {
      if (!parent.known || parents.length >= MOST_PARENTS) continue;
      parents.push(this.entry(draft, parent, resolvedRefs, NO_ITEMS));
    }
    return draft.finish({ parents });
  }

  private hasOurEntry(status: unknown): boolean {
    const parents = isFields(status) ? status.parents : undefined;
    if (!Array.isArray(parents)) return false;
    return parents.some((entry: unknown) => isFields(entry) && entry.controllerName === this.settings.name);
  }

  private checkBackends(object: InputObject): ConditionFailure | undefined {
    const backends = readBackends(object);
    if (backends === undefined) return MALFORMED_BACKENDS;
    const failures: ConditionFailure[] = [];
    for (const backend of backends) {
      const failure = this.references.check(object, backend, this.backends);
      if (failure) failures.push(failure);
    }
    return joinFailures(failures);
  }

  private entry(
    draft: StatusDraft,
    { ref, refusal }: ParentAttachment,
    resolvedRefs: ConditionUpdate,
    stored: readonly StoredEntry[],
  ): RouteParentStatus {
    const updates = [holdsUnless('Accepted', refusal, 'the route is accepted'), resolvedRefs];
    return {
      parentRef: printParentRef(ref),
      controllerName: this.settings.name ?? '',
      conditions: draft.conditions(stored, updates, OWNED),
    };
  }
}

function isKnown({ known }: ParentAttachment): boolean {
  return known;
}

function findAttachment(parents: readonly ParentAttachment[], written: Fields): ParentAttachment | undefined {
  return parents.find(({ ref }) => isSameParent(ref, written));
}

function toTarget(known: KnownBackends, services: ReferenceTarget): ReferenceTarget {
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
