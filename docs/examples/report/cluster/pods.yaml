apiVersion: v1
kind: Pod
metadata: { name: web, namespace: shop, labels: { app: web } }
spec:
  nodeName: node-a
  containers: [{ name: web, image: example.com/web:1, ports: [{ name: http, containerPort: 8080 }] }]
---
apiVersion: v1
kind: Pod
metadata: { name: api, namespace: shop, labels: { app: api } }
spec:
  nodeName: node-b
  containers: [{ name: api, image: example.com/api:1, ports: [{ name: grpc, containerPort: 9000 }] }]
---
apiVersion: v1
kind: Pod
metadata: { name: db, namespace: shop, labels: { app: db } }
spec:
  nodeName: node-c
  containers: [{ name: db, image: example.com/db:1, ports: [{ name: sql, containerPort: 5432 }] }]
