// Short ways to write the objects of a bundle test.
import { type BundleOptions, type BundleStep, planBundle, planUpdate } from '../../src/update/index.js';

export const OPTIONS = { name: 'shop', fieldManager: 'me' };

export function object(apiVersion: string, kind: string, id: string, rest: object = {}): any {
  const [name, namespace] = id.split('/').reverse();
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, ...rest };
}

export const namespace = (name = 'shop') => object('v1', 'Namespace', name);
export const configMap = (id = 'shop/a', rest = {}) => object('v1', 'ConfigMap', id, rest);
export const widget = (id = 'shop/a', rest = {}) => object('example.com/v1', 'Widget', id, rest);
export const pod = (id = 'shop/a') =>
  object('v1', 'Pod', id, { spec: { containers: [{ name: 'a', image: 'a:1' }] } });
export const claim = (id = 'shop/a', storageClassName = 'fast') =>
  object('v1', 'PersistentVolumeClaim', id, {
    spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage: '1Gi' } } },
  });

export function definition(scope = 'Namespaced', versions = ['v1']) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
    spec: {
      group: 'example.com',
      scope,
      names: { kind: 'Widget', plural: 'widgets' },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  });
}

export function withMetadata(given: any, metadata: object): any {
  return { ...given, metadata: { ...given.metadata, ...metadata } };
}

export function annotated(given: any, annotations: object): any {
  return withMetadata(given, { annotations: { ...given.metadata.annotations, ...annotations } });
}

/** The object as a server holds it once the bundle has created it. A definition is established. */
export function stored(desired: any, bundle = 'shop'): any {
  const body = planUpdate(annotated(desired, { 'kube-primitives/bundle': bundle }), undefined).object;
  const status = desired.kind === 'CustomResourceDefinition' && {
    status: { conditions: [{ type: 'Established', status: 'True' }] },
  };
  return withMetadata({ ...body, ...status }, { uid: `uid-${desired.metadata.name}`, resourceVersion: '1' });
}

export const terminating = (live: any) => withMetadata(live, { deletionTimestamp: '2026-01-01T00:00:00Z' });

export const printRef = ({ kind, metadata }: any) => `${kind}/${metadata.name}`;

export function printStep(step: BundleStep): string {
  return `${step.action} ${printRef(step.ref)}${'reason' in step ? ` ${step.reason}` : ''}`;
}

/** A plan as text. The inventory is `live`, unless `options` has one. */
export function brief(desired: unknown[], live: any[], options: Partial<BundleOptions> = {}) {
  const { steps, inventory } = planBundle(desired, live, { ...OPTIONS, inventory: live, ...options });
  return { steps: steps.map(printStep), inventory: inventory.map(printRef) };
}
