// From manifests to a policy model, going on past whatever is invalid.
import {
  antrea,
  calico,
  cilium,
  collectResources,
  compilePolicies,
  type Endpoint,
  type InputProblem,
  type NetworkPlugin,
  type Protocol,
  type Resources,
} from 'kube-primitives';
import type { Manifests } from './manifests.js';

export const PLUGINS: Record<string, () => NetworkPlugin> = { cilium, calico, antrea };

export function collect(manifests: Manifests, documents = manifests.documents): Resources {
  // The other problems of collecting have been noted file by file.
  const onInvalid = (problem: InputProblem) => {
    if (problem.code === 'duplicate' || problem.code === 'partial-list') manifests.onInvalid(problem);
  };
  return collectResources(documents, { namespace: manifests.namespace, wholeLists: true, onInvalid });
}

/** The plugin of this name. With no name, the plugin whose policies are there, if only one's are. */
export function choosePlugin(name: string | undefined, ...clusters: Resources[]): NetworkPlugin | undefined {
  if (name !== undefined) return PLUGINS[name]?.();
  const groups = clusters
    .flatMap(({ vendorObjects = [] }) => vendorObjects)
    .flatMap(({ apiVersion, kind }) => (kind?.endsWith('Policy') ? String(apiVersion) : []));
  const found = Object.keys(PLUGINS).filter((each) => groups.some((group) => group.includes(`${each}.`)));
  return found.length === 1 ? choosePlugin(found[0]) : undefined;
}

/** Notes each policy that is invalid or is not read. */
export function compile(manifests: Manifests, resources: Resources, plugin: NetworkPlugin | undefined) {
  const model = compilePolicies(resources, { plugin, onInvalid: manifests.onInvalid });
  model.unmodelled().forEach(manifests.onInvalid);
  return model;
}

/** Folders seldom hold their Secrets or their class. References to a kind with no object at all count as resolved. */
export function routingOptions(resources: Resources) {
  const kinds = ['gatewayClasses', 'secrets', 'configMaps', 'services'] as const;
  return { unchecked: kinds.filter((kind) => resources[kind] === undefined) };
}

/** Beyond what `check` takes as text: a host name, and `NAMESPACE/KEY=VALUE,…` for a pod with those labels. */
export function parseEndpoint(text: string): Endpoint {
  const [, namespace, pairs] = /^([^/=]+)\/(.*=.*)$/.exec(text) ?? [];
  if (namespace && pairs)
    return { namespace, labels: Object.fromEntries(pairs.split(',').map((pair) => pair.split('='))) };
  return /^[^/:]+\.[a-z][^/:]*$/i.test(text) ? { host: text } : text;
}

/** `443`, or `53/UDP`. The library reports a bad number or protocol. */
export function parsePort(text: string) {
  const [port, protocol = 'TCP'] = text.trim().toUpperCase().split('/');
  return { port: Number(port), protocol: protocol as Protocol };
}
