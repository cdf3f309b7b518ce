import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures, listSome } from '../model/condition-failure.js';
import type { RouteParentStatus, StatusResult } from '../model/status-types.js';
import type { StatusSettings } from '../options/status-settings.js';
import { readBackends } from '../read/read-route.js';
import { readPartly } from '../read/schema.js';
import { BackendChecker } from '../references/backends.js';
import type { ReferenceChecker } from '../references/references.js';
import type { RouteState } from '../routes/attachment.js';
import { listReferences, resolveRules } from '../routes/rules.js';
import { type EntryList, hasOurEntry, writeEntries } from './controller-entries.js';
import { holdsUnless, startDraft } from './status-draft.js';

/** What is wrong with a route's rules. It is the same for each parent. */
interface RuleFailures {
  /** Why the route is `ResolvedRefs=False`. */
  readonly unresolved: ConditionFailure | undefined;
  /** Set if some rules are dropped and others are left. */
  readonly someDropped?: ConditionFailure;
  readonly allDropped?: ConditionFailure;
}

const MALFORMED_RULES: ConditionFailure = { reason: 'BackendNotFound', message: 'spec.rules is malformed' };

/** Writes the status of routes of every kind. */
export class RouteStatusWriter {
  private readonly backends: BackendChecker;
  private readonly list: EntryList;

  constructor(
    references: ReferenceChecker,
    private readonly settings: StatusSettings,
  ) {
    this.backends = new BackendChecker(references, settings);
    // Without `checkRules`, a stored `PartiallyInvalid` is the caller's own.
    const owned = ['Accepted', 'ResolvedRefs', ...(settings.checkRules ? ['PartiallyInvalid'] : [])];
    this.list = {
      field: 'parents',
      refField: 'parentRef',
      most: 32,
      controllerName: settings.name ?? '',
      owned,
    };
  }

  /** Gives `undefined` for a route that has no parent of ours and no entry of ours. */
  write({ spec, parents }: RouteState): StatusResult | undefined {
    const { object } = spec;
    if (!parents.some(({ known }) => known) && !hasOurEntry(object, this.list)) return undefined;
    const draft = startDraft(object, this.settings.now);
    if (draft === undefined) return undefined;
    const failures = this.settings.checkRules ? this.checkRules(object) : this.checkBackends(object);
    const wanted = parents.map(({ ref, refusal, known }) => ({
      ref,
      updates: known ? listConditions(refusal, failures) : undefined,
    }));
    const entries = writeEntries<RouteParentStatus>(this.list, wanted, draft, () => !spec.hasAllParents);
    return draft.finish<StatusResult>({ parents: entries });
  }

  private checkBackends(object: InputObject): RuleFailures {
    const backends = readBackends(object);
    if (backends === undefined) return { unresolved: MALFORMED_RULES };
    const failures = backends.map((backend) => this.backends.check(object, backend));
    return { unresolved: joinFailures(failures.filter((failure) => failure !== undefined)) };
  }

  private checkRules(object: InputObject): RuleFailures {
    const { value: rules, isValid } = readPartly(object.at, () =>
      resolveRules(object, this.backends, this.settings),
    );
    const failures = rules.flatMap(listReferences).flatMap(({ failure }) => failure ?? []);
    const unresolved = isValid ? joinFailures(failures) : MALFORMED_RULES;
    // The API demands this start of the message.
    const dropped = rules.flatMap(({ spec, invalid }) =>
      invalid ? `Dropped Rule spec.rules[${spec.index}]: ${invalid}` : [],
    );
    if (dropped.length === 0) return { unresolved };
    const failure = { reason: 'UnsupportedValue', message: listSome(dropped, '; ') };
    return dropped.length < rules.length
      ? { unresolved, someDropped: failure }
      : { unresolved, allDropped: failure };
  }
}

function listConditions(
  refusal: ConditionFailure | undefined,
  { unresolved, someDropped, allDropped }: RuleFailures,
): ConditionUpdate[] {
  const updates = [
    holdsUnless('Accepted', refusal ?? allDropped, 'the route is accepted'),
    holdsUnless('ResolvedRefs', unresolved, 'all references resolve'),
  ];
  if (someDropped && !refusal) updates.push({ type: 'PartiallyInvalid', status: 'True', ...someDropped });
  return updates;
}
