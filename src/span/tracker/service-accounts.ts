import { DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import { isSameLabelList, labelValue } from '../../internal/read/label-list.js';
import { makeSelector, type ParsedSelector, type Requirement } from '../../labels/internal.js';
import {
  ALWAYS,
  allOf,
  makeServiceAccount,
  type PodCondition,
  type PodSelection,
  SERVICE_ACCOUNT_NAME,
  type ServiceAccount,
} from '../../policy/internal.js';
import { type Edit, type Labelled, Removal, type StoredIdentity } from '../events/batch.js';

/** The ServiceAccount objects. A pod's account may have none, and then has no labels. */
export class ServiceAccounts {
  private readonly objectsByKey = new Map<string, Labelled>();

  /** The account of a pod that was read under a plugin. */
  of({ namespace, labels }: Labelled): ServiceAccount {
    return this.named(namespace, labelValue(labels, SERVICE_ACCOUNT_NAME) ?? 'default');
  }

  /** Says whether the account's labels changed. */
  edit(edit: Edit<Labelled>): boolean {
    const { namespace, name } = edit;
    const key = `${namespace}/${name}`;
    const before = this.named(namespace, name);
    const stored = this.objectsByKey.get(key);
    if (!(edit instanceof Removal)) this.objectsByKey.set(key, edit);
    else if (stored && edit.appliesTo(stored)) this.objectsByKey.delete(key);
    return !isSameLabelList(before.labels, this.named(namespace, name).labels);
  }

  all(): Iterable<StoredIdentity> {
    return this.objectsByKey.values();
  }

  private named(namespace: string, name: string): ServiceAccount {
    return this.objectsByKey.get(`${namespace}/${name}`) ?? makeServiceAccount(name);
  }
}

/** Selects the pods that run as an account. */
export function accountSelector(name: string): ParsedSelector {
  return makeSelector([{ key: SERVICE_ACCOUNT_NAME, operator: 'In', values: [name] }]);
}

/**
 * Moves a selection's tests of the account's name from `where` to the pod selector. Otherwise each pod would be
 * tested against every such policy of its namespace.
 */
export function withIndexedAccount(selection: PodSelection): PodSelection {
  const { namespaces, pods, where } = selection;
  if (where === undefined) return selection;
  const parts = where.type === 'allOf' ? where.conditions : [where];
  const onName = parts.filter(isTestOfName);
  if (onName.length === 0) return selection;
  const rest = allOf(parts.filter((part) => !isTestOfName(part)));
  return {
    namespaces,
    pods: makeSelector([...pods.requirements, ...onName]),
    where: rest === ALWAYS ? undefined : rest,
  };
}

/** Other values stay in `where`: one with a comma could give two selectors the same text. */
function isTestOfName(test: PodCondition): test is PodCondition & Requirement {
  return (
    test.type === 'label' &&
    test.of === 'serviceAccount' &&
    test.key === SERVICE_ACCOUNT_NAME &&
    test.values.every((value) => DNS_SUBDOMAIN.accepts(value))
  );
}
