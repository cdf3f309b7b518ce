import { compareText } from '../../internal/data/collections.js';
import type { Fields } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { PolicyStatusOptions } from '../model/request-types.js';
import type { PolicyAncestorStatus, PolicyStatusResult } from '../model/status-types.js';
import { readRoutingSettings } from '../options/routing-settings.js';
import { readNow } from '../options/status-settings.js';
import { ancestorFinder, findUncertainGateways, type PolicyAncestor } from '../policies/ancestors.js';
import type { AttachedPolicy } from '../policies/policy-index.js';
import { readRouting } from '../policies/routing.js';
import { GATEWAY, type ParentRef } from '../read/read-reference.js';
import { type EntryList, hasOurEntry, type WantedEntry, writeEntries } from './controller-entries.js';
import { holdsUnless, startDraft } from './status-draft.js';

/**
 * The status of each BackendTLSPolicy, and each of `options.policies`, that affects a Gateway of this controller
 * or holds a stale entry of it, sorted by key. Write those that have `changed`; once they are stored, none has.
 *
 * `status.ancestors` gets one entry for each Gateway that is the target, or reaches it through a ListenerSet or
 * an attached route. Other controllers' entries stay.
 *
 * @example computePolicyStatus({ backendTLSPolicies: [] }, { controllerName: 'example.com/gateway', now: '2026-01-02T03:04:05Z' })
 * // []
 */
export function computePolicyStatus(
  resources: Resources,
  options: PolicyStatusOptions,
): PolicyStatusResult[] {
  requireResources(resources);
  const settings = readOptions(options, (fields, at) => {
    at.required(fields.controllerName, 'controllerName');
    return { ...readRoutingSettings(fields, at), now: readNow(fields, at) };
  });
  const problems = new Problems();
  const routing = readRouting(resources, settings, problems);
  const ancestorsOf = ancestorFinder(routing);
  const mayReachMore = findUncertainGateways(routing);
  const results: PolicyStatusResult[] = [];
  for (const policy of routing.policies.all) {
    const { object } = policy;
    const owned = policy.tls ? ['Accepted', 'ResolvedRefs'] : ['Accepted'];
    const list: EntryList = {
      field: 'ancestors',
      refField: 'ancestorRef',
      most: 16,
      controllerName: settings.name ?? '',
      owned,
    };
    const wanted = ancestorsOf(policy).map((ancestor) => toWantedEntry(policy, ancestor));
    const draft = (wanted.length > 0 || hasOurEntry(object, list)) && startDraft(object, settings.now);
    if (!draft) continue;
    const mayBeWanted = (ref: Fields): boolean =>
      !policy.hasAllTargets || mayReachMore(toGatewayRef(ref, object.namespace));
    const ancestors = writeEntries<PolicyAncestorStatus>(list, wanted, draft, mayBeWanted);
    results.push(draft.finish<PolicyStatusResult>({ ancestors }));
  }
  problems.settle(options);
  return results.sort(
    (a, b) => compareText(a.key, b.key) || compareText(a.object.apiVersion, b.object.apiVersion),
  );
}

function toWantedEntry(
  { tls }: AttachedPolicy,
  { gateway: { object }, refusal }: PolicyAncestor,
): WantedEntry {
  const updates = [holdsUnless('Accepted', refusal, 'the policy is accepted')];
  if (tls) updates.push(holdsUnless('ResolvedRefs', tls.unresolved, 'all references resolve'));
  return { ref: gatewayRef(object.namespace, object.name), updates };
}

/** The Gateway that a stored `ancestorRef` names. */
function toGatewayRef({ namespace, name }: Fields, ownNamespace: string): ParentRef {
  return gatewayRef(
    typeof namespace === 'string' ? namespace : ownNamespace,
    typeof name === 'string' ? name : '',
  );
}

function gatewayRef(namespace: string, name: string): ParentRef {
  return { ...GATEWAY, namespace, name, sectionName: undefined, port: undefined };
}
