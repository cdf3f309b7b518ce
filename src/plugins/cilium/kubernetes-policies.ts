import type { InputObject } from '../../internal/read/input-object.js';
import { isPositive } from '../../labels/internal.js';
import {
  type KubernetesPolicy,
  makeRule,
  type Peer,
  type PodSelection,
  type Policy,
  type Rule,
  type UnmodelledList,
} from '../../policy/internal.js';
import { explainFiltered, identitySelections, isFiltered } from './identity.js';

const UNSUPPORTED_KINDS = ['AdminNetworkPolicy', 'BaselineAdminNetworkPolicy'];

/** A policy of one of Kubernetes' own kinds, as Cilium enforces it. */
export function adoptPolicy(
  object: InputObject,
  policy: KubernetesPolicy,
  clusterName: string,
  unmodelled: UnmodelledList,
): Policy | undefined {
  if (listIfUnsupported(object, unmodelled)) return undefined;
  const adoptSelection = <T extends PodSelection>(selection: T, path: string): readonly T[] => {
    const filtered = selection.pods.requirements.find(
      ({ key, operator }) => isPositive(operator) && isFiltered(key),
    );
    if (filtered)
      object.problems.notes?.push(object.problem('selects-nothing', path, explainFiltered(filtered.key)));
    return identitySelections(selection, clusterName);
  };
  const subjects = adoptSelection(policy.subject, policy.subject.path);
  const adoptRule = (rule: Rule): Rule[] => {
    const peers = rule.peers.flatMap((peer): readonly Peer[] => {
      if (peer.type === 'pods') return adoptSelection(peer, `${rule.path}.${peer.field}`);
      // Cilium matches no pod or node by address, in `networks` either.
      return [peer.type === 'networks' ? { ...peer, type: 'ipBlock' } : peer];
    });
    return peers.length === 0 ? [] : [makeRule({ ...rule, subjects }, { ...rule, peers })];
  };
  return {
    ...policy,
    subjects,
    ingress: policy.ingress.flatMap(adoptRule),
    egress: policy.egress.flatMap(adoptRule),
    isolators: policy.isolators.map((isolator) => ({ ...isolator, subjects })),
  };
}

/** Lists a policy of a kind that Cilium does not read, and says whether it is one. */
export function listIfUnsupported({ kind, at }: InputObject, unmodelled: UnmodelledList): boolean {
  if (!UNSUPPORTED_KINDS.includes(kind)) return false;
  const message = `Cilium does not read ${kind}, so it has no effect; write a ClusterNetworkPolicy`;
  unmodelled.add('ignored-by-plugin', at.in('spec'), message);
  return true;
}
