import type { VendorKind } from '../../internal/kube/vendor-kinds.js';
import type { VendorObject } from '../../internal/read/vendor-objects.js';
import { EVERYTHING } from '../../labels/internal.js';
import { DIRECTIONS } from '../model/policy.js';
import type { UnknownSides } from '../model/unmodelled.js';
import type { PluginDefinition } from './plugin.js';
import type { UnmodelledList } from './unmodelled-list.js';

/** Istio applies the policies of this namespace to the whole mesh. */
const MESH_ROOT_NAMESPACE = 'istio-system';

export function isReadBy(plugin: PluginDefinition | undefined, kind: VendorKind): boolean {
  return plugin !== undefined && kind.plugin === plugin.name && kind.role !== 'host-endpoint';
}

/** Lists an object that no plugin reads, unless it has no effect by itself, as a group has none. */
export function listUnreadPolicy(
  object: VendorObject,
  plugin: PluginDefinition | undefined,
  unmodelled: UnmodelledList,
): void {
  const { info, fields } = object;
  if (info.role === 'support') return;
  const value = { spec: fields.spec, specs: fields.specs };
  unmodelled.add('unmodelled-kind', object.at, explainUnread(info, plugin), {
    value,
    sides: sidesOf(object),
  });
}

function explainUnread({ role, plugin: owner }: VendorKind, plugin: PluginDefinition | undefined): string {
  if (role === 'host-endpoint') return "is not read, and could change a node's traffic";
  if (owner === undefined)
    return "is another project's policy and is not read, so it could block or allow more than is shown";
  if (plugin === undefined) return `is not read without its plugin; pass the option plugin: ${owner}()`;
  return `is not read under ${plugin.name}; if the cluster runs ${owner}, pass the option plugin: ${owner}()`;
}

function sidesOf({ info, namespace }: VendorObject): UnknownSides {
  if (info.role === 'host-endpoint') return { ends: 'nodes', directions: DIRECTIONS };
  const isAuthorization = info.role === 'authorization';
  const isClusterWide = !info.namespaced || (isAuthorization && namespace === MESH_ROOT_NAMESPACE);
  const ends = [{ namespaces: isClusterWide ? EVERYTHING : namespace, pods: EVERYTHING }];
  return isAuthorization
    ? { ends, directions: ['ingress'], onlyDenies: true }
    : { ends, directions: DIRECTIONS };
}
