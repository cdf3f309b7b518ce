// The same objects as each kind of user holds them. Nothing here runs.
import type * as client from '@kubernetes/client-node';
import type * as apps from 'kubernetes-types/apps/v1.js';
import type * as core from 'kubernetes-types/core/v1.js';
import type * as meta from 'kubernetes-types/meta/v1.js';
import type * as networking from 'kubernetes-types/networking/v1.js';

export declare const models: {
  namespace: client.V1Namespace;
  node: client.V1Node;
  pod: client.V1Pod;
  workload: client.V1Deployment | client.V1CronJob | client.V1DaemonSet;
  service: client.V1Service;
  secret: client.V1Secret;
  configMap: client.V1ConfigMap;
  policy: client.V1NetworkPolicy;
  block: client.V1IPBlock;
  selector: client.V1LabelSelector;
  port: client.V1ContainerPort;
  condition: client.V1Condition;
  crd: client.V1CustomResourceDefinition;
  custom: client.KubernetesObject;
};

export declare const interfaces: {
  namespace: core.Namespace;
  node: core.Node;
  pod: core.Pod;
  workload: apps.Deployment | apps.StatefulSet;
  service: core.Service;
  secret: core.Secret;
  configMap: core.ConfigMap;
  policy: networking.NetworkPolicy;
  block: networking.IPBlock;
  selector: meta.LabelSelector;
  port: core.ContainerPort;
  condition: meta.Condition;
  crd: { apiVersion: string; kind: string; metadata: meta.ObjectMeta };
  custom: {
    metadata: meta.ObjectMeta;
    spec: { gatewayClassName: string; listeners: { name: string; port: number }[] };
  };
};

const metadata = { name: 'web', labels: { app: 'web' } } as const;
const block = { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } as const;
const selector = { matchExpressions: [{ key: 'app', operator: 'In', values: ['web'] }] } as const;
const port = { name: 'http', containerPort: 80 } as const;

export const constants = {
  namespace: { metadata },
  node: { metadata, status: { addresses: [{ type: 'InternalIP', address: '10.0.0.1' }] } },
  pod: { metadata, spec: { containers: [{ name: 'web', image: 'web', ports: [port] }] } },
  workload: { kind: 'Deployment', metadata, spec: { selector, template: { metadata } } },
  service: { metadata, spec: { ports: [{ port: 80 }] } },
  secret: { metadata, data: { key: 'eA==' } },
  configMap: { metadata, data: null },
  policy: { metadata, spec: { podSelector: selector, ingress: [{ from: [{ ipBlock: block }] }, null] } },
  block,
  selector,
  port,
  condition: { type: 'Ready', status: 'True', lastTransitionTime: '2025-01-02T03:04:05Z' },
  crd: { kind: 'CustomResourceDefinition', metadata },
  custom: {
    metadata,
    spec: { gatewayClassName: 'a', listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }] },
  },
} as const;
