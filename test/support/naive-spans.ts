import { naiveSelects } from './naive-selectors.js';

export const keyOf = ({ kind, metadata }: any) =>
  [kind, metadata.namespace, metadata.name].filter(Boolean).join('/');

/** What a watcher would hold: the objects that remain after some events. */
export class NaiveCluster {
  readonly objectsByKey = new Map<string, any>();

  apply(events: any[]) {
    for (const { type, object } of events) {
      const uids = [this.objectsByKey.get(keyOf(object))?.metadata.uid, object.metadata.uid];
      if (type !== 'DELETED') this.objectsByKey.set(keyOf(object), object);
      else if (uids.includes(undefined) || uids[0] === uids[1]) this.objectsByKey.delete(keyOf(object));
    }
  }

  get objects() {
    return [...this.objectsByKey.keys()].sort().map((key) => this.objectsByKey.get(key));
  }

  get policies() {
    return this.objects.filter(({ kind }) => kind.endsWith('Policy'));
  }

  /** The live, ordinary pods that a subject or peer selects. Without a namespace selector, `home` is the namespace. */
  podsOf({ namespaces, pods, namespaceSelector, podSelector }: any, home?: string) {
    const ofNamespace = namespaces ?? pods?.namespaceSelector ?? namespaceSelector;
    return this.objects.filter(({ kind, metadata, spec, status }) => {
      if (kind !== 'Pod' || spec.hostNetwork || ['Succeeded', 'Failed'].includes(status?.phase)) return false;
      const given = this.objectsByKey.get(`Namespace/${metadata.namespace}`)?.metadata.labels;
      const labels = { ...given, 'kubernetes.io/metadata.name': metadata.namespace };
      const inReach = ofNamespace || !home ? naiveSelects(ofNamespace, labels) : metadata.namespace === home;
      return inReach && naiveSelects(pods?.podSelector ?? podSelector, metadata.labels);
    });
  }

  subjectsOf({ metadata, spec }: any) {
    return this.podsOf(spec.subject ?? spec, metadata.namespace).filter((pod) => pod.spec.nodeName);
  }

  spans(): Map<string, string[]> {
    const nodesOf = (policy) =>
      [...new Set<string>(this.subjectsOf(policy).map((pod) => pod.spec.nodeName))].sort();
    return new Map(this.policies.map((policy) => [keyOf(policy), nodesOf(policy)]));
  }
}

export function naiveChanges(before: Map<string, string[]>, after: Map<string, string[]>) {
  const only = (a: string[] = [], b: string[] = []) => a.filter((node) => !b.includes(node));
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((policy) => ({
      policy,
      added: only(after.get(policy), before.get(policy)),
      removed: only(before.get(policy), after.get(policy)),
    }))
    .filter(({ added, removed }) => added.length + removed.length > 0);
}
