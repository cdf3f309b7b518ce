# The objects of desired.yaml as a server holds them. The Service has only gained defaults and an address.
apiVersion: v1
kind: Service
metadata: { name: web, namespace: shop, resourceVersion: "71" }
spec:
  clusterIP: 10.96.41.7
  clusterIPs: [10.96.41.7]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{ port: 8080, protocol: TCP, targetPort: 8080 }]
  selector: { app: web }
  sessionAffinity: None
  type: ClusterIP
---
# This one was edited by hand.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: shop
  resourceVersion: "94"
  managedFields:
    - manager: kubectl-edit
      operation: Update
      apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1: { "f:automountServiceAccountToken": {} }
automountServiceAccountToken: true
