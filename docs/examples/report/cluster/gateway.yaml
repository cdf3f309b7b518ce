# `shop` was serving when `raw` was added on its port. The status is that of a keep-serving controller.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: public, namespace: shop, generation: 2 }
spec:
  gatewayClassName: example
  listeners:
    - { name: shop, protocol: HTTP, port: 80, hostname: shop.example.com }
    - { name: status, protocol: HTTP, port: 8080, hostname: status.example.com }
    - { name: raw, protocol: TCP, port: 80 }
status:
  listeners:
    - name: shop
      conditions: [{ type: Accepted, status: "True", observedGeneration: 2 }]
    - name: status
      conditions: [{ type: Accepted, status: "True", observedGeneration: 2 }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: status, namespace: shop }
spec:
  parentRefs: [{ name: public, sectionName: status }]
  rules:
    - matches: [{ path: { value: /health } }]
      backendRefs: [{ name: web, port: 8080 }]
