import { isFields } from '../../internal/data/values.js';
import type { VendorKind } from '../../internal/kube/vendor-kinds.js';
import type { VendorObject } from '../../internal/read/vendor-objects.js';
import { EVERYTHING } from '../../labels/internal.js';
import { DIRECTIONS } from '../model/policy.js';
import type { UnknownSides, Unmodelled } from '../model/unmodelled.js';
import type { PluginDefinition } from './plugin.js';
import { UnmodelledList } from './unmodelled-list.js';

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

/** Among the objects that are not read, the Tiers, groups and network sets that one of the policies could use. */
export function listUnreadSupport(unread: readonly VendorObject[]): Unmodelled[] {
  const plugins = new Set(
    unread.filter(({ info }) => info.role !== 'support').map(({ info }) => info.plugin),
  );
  const list = new UnmodelledList();
  for (const { info, fields, at } of unread) {
    if (info.role !== 'support' || !plugins.has(info.plugin)) continue;
    const value = {
      labels: isFields(fields.metadata) ? fields.metadata.labels : undefined,
      spec: fields.spec,
    };
    list.add('unmodelled-kind', at, 'is not read, and a policy that is not read could use it', { value });
  }
  return list.sorted();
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
