apiVersion: v1
kind: ServiceAccount
metadata: { name: agent, namespace: default }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent, namespace: default }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      serviceAccountName: agent
      containers:
        - name: agent
          image: example.com/agent:1
          ports: [{ name: metrics, containerPort: 9100 }]
          readinessProbe: { httpGet: { port: metrics } }
          resources: { limits: { cpu: 0.5, memory: 0.25Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: agent, namespace: default }
spec:
  selector: { app: agent }
  ports: [{ port: 9100 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: agent, namespace: default }
spec:
  podSelector: { matchLabels: { app: agent } }
  ingress:
    - from: [{ podSelector: { matchLabels: { app: monitor } } }]
      ports: [{ port: metrics }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: probes.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Probe, plural: probes }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            mode: { type: string, enum: [fast, thorough], default: fast }
            port: { x-kubernetes-int-or-string: true }
