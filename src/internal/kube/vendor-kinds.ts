// The kinds that `vendorObjects` holds. Recognising them needs no plugin, so none is bundled for it.

import type { Fields } from '../data/values.js';
import { ALL_KINDS, groupKind, groupOf, isClusterScoped, type KindInfo } from './kinds.js';
import { findIntendedKind, isTypoOf, lettersOf } from './typos.js';

/**
 * What an object can do to traffic. A `policy` acts on both directions of pods, an `authorization` can only
 * refuse ingress, a `host-endpoint` acts on nodes, and `support` is what policies refer to: a Tier or a group.
 */
export type VendorRole = 'policy' | 'authorization' | 'host-endpoint' | 'support';

export type PluginName = 'cilium' | 'calico' | 'antrea';

/** A kind of another project. Its `apiVersion` is the one that the object gave. */
export interface VendorKind extends KindInfo {
  readonly role: VendorRole;
  /** The plugin that defines the kind, if it is one of these three. */
  readonly plugin: PluginName | undefined;
}

type Row = readonly [kind: string, role: VendorRole, scope?: 'cluster'];

const CALICO_GROUP = 'projectcalico.org';

const PLUGINS_BY_GROUP: ReadonlyMap<string, PluginName> = /* @__PURE__ */ new Map([
  ['cilium.io', 'cilium'],
  [CALICO_GROUP, 'calico'],
  ['crd.projectcalico.org', 'calico'],
  ['crd.antrea.io', 'antrea'],
]);

const PLUGIN_KINDS: Readonly<Record<PluginName, readonly Row[]>> = {
  cilium: [
    ['CiliumNetworkPolicy', 'policy'],
    ['CiliumClusterwideNetworkPolicy', 'policy', 'cluster'],
    ['CiliumCIDRGroup', 'support', 'cluster'],
  ],
  calico: [
    ['NetworkPolicy', 'policy'],
    ['GlobalNetworkPolicy', 'policy', 'cluster'],
    ['NetworkSet', 'support'],
    ['GlobalNetworkSet', 'support', 'cluster'],
    ['Tier', 'support', 'cluster'],
    ['HostEndpoint', 'host-endpoint', 'cluster'],
  ],
  antrea: [
    ['NetworkPolicy', 'policy'],
    ['ClusterNetworkPolicy', 'policy', 'cluster'],
    ['Group', 'support'],
    ['ClusterGroup', 'support', 'cluster'],
    ['Tier', 'support', 'cluster'],
  ],
};

/** The kind of an object, if it belongs in `vendorObjects`. */
export function findVendorKind({ apiVersion: given, kind }: Fields): VendorKind | undefined {
  const apiVersion = typeof given === 'string' ? given : '';
  if (typeof kind !== 'string' || findIntendedKind(apiVersion, kind)) return undefined;
  const group = groupOf(apiVersion);
  const plugin = PLUGINS_BY_GROUP.get(group);
  const known = plugin && PLUGIN_KINDS[plugin].find(([name]) => name === kind);
  const row = known ?? guessRow(kind, group, plugin);
  if (row === undefined) return undefined;
  const [, role, scope] = row;
  const info = foreignKindInfo(apiVersion, kind);
  return { ...info, namespaced: scope === undefined, role, plugin: known ? plugin : undefined };
}

/** Describes any kind of another project, taken to be namespaced. */
export function foreignKindInfo(apiVersion: string, kind: string): KindInfo {
  const group = groupOf(apiVersion);
  const keyKind = foreignKeyKind(group, kind);
  return {
    kind,
    groupKind: groupKind(group, kind),
    keyKind,
    apiVersion,
    group,
    field: 'vendorObjects',
    namespaced: true,
  };
}

/** Guesses an unknown kind's role and scope from its name. A plugin's policy with a misspelt kind is still a policy. */
function guessRow(kind: string, group: string, plugin: PluginName | undefined): Row | undefined {
  // Calico never enforces its staged policies.
  if (plugin === 'calico' && kind.startsWith('Staged')) return undefined;
  const isMisspelt = ([name, role]: Row): boolean => role === 'policy' && isTypoOf(name, lettersOf(kind));
  const role =
    kind.endsWith('NetworkPolicy') || (plugin && PLUGIN_KINDS[plugin].some(isMisspelt))
      ? 'policy'
      : group.includes('.') && ROLES_BY_NAME.get(kind);
  if (!role) return undefined;
  return /Cluster|Global|Admin/.test(kind) ? [kind, role, 'cluster'] : [kind, role];
}

const ROLES_BY_NAME: ReadonlyMap<string, VendorRole> = /* @__PURE__ */ new Map([
  ['EgressFirewall', 'policy'],
  ['AuthorizationPolicy', 'authorization'],
]);

/** How the keys of any kind start, and whether they have a namespace. An unknown kind counts as namespaced. */
export function keyFormOf(apiVersion: unknown, kind: string): Pick<KindInfo, 'keyKind' | 'namespaced'> {
  const vendorKind = findVendorKind({ apiVersion, kind });
  if (vendorKind) return vendorKind;
  const isForeign = typeof apiVersion === 'string' && findIntendedKind(apiVersion, kind) === undefined;
  const keyKind = isForeign ? foreignKeyKind(groupOf(apiVersion), kind) : kind;
  return { keyKind, namespaced: !isClusterScoped(keyKind) };
}

/** How a key names another project's kind: with its group, if one of our kinds has the same name. */
export function foreignKeyKind(group: string, kind: string): string {
  if (!ALL_KINDS.some((info) => info.kind === kind)) return kind;
  // Calico's two groups are two views of one object.
  return groupKind(PLUGINS_BY_GROUP.get(group) === 'calico' ? CALICO_GROUP : group, kind);
}
