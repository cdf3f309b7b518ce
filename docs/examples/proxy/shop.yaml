apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: main, namespace: shop }
spec:
  gatewayClassName: example
  listeners: [{ name: web, protocol: HTTP, port: 80 }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: web, namespace: shop }
spec:
  parentRefs: [{ name: main }]
  rules:
    - matches: [{ path: { value: /basket } }]
      filters:
        - type: RequestRedirect
          requestRedirect: { statusCode: 301, path: { type: ReplacePrefixMatch, replacePrefixMatch: /cart } }
    - matches: [{ path: { type: RegularExpression, value: "(?i)/items/[a-z]+" } }]
      filters:
        - type: RequestHeaderModifier
          requestHeaderModifier: { set: [{ name: x-page, value: item }] }
      backendRefs: [{ name: web, port: 80 }]
    - backendRefs: [{ name: web, port: 80 }]
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: shop }
spec:
  ports: [{ port: 80 }]
