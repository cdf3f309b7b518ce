const antreaObject = (kind, spec) => ({
  apiVersion: 'crd.antrea.io/v1beta1',
  kind,
  metadata: { name: 'a' },
  spec,
});

export default function addCalls({ api, lenient, network }) {
  const objects = [
    antreaObject('ClusterNetworkPolicy', {
      priority: 1,
      appliedTo: [{ group: 'a' }, { serviceAccount: { namespace: 'default', name: 'db' } }],
    }),
    antreaObject('ClusterGroup', { serviceReference: { namespace: 'default', name: 'a' } }),
    { apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, spec: { selector: { app: 'web' } } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', labels: { trusted: 'yes' } } },
    {
      apiVersion: 'projectcalico.org/v3',
      kind: 'NetworkPolicy',
      metadata: { name: 'a' },
      spec: { serviceAccountSelector: 'has(trusted)' },
    },
  ];
  lenient(
    'createSpanTracker',
    [objects.map((object) => ({ type: 'ADDED', kind: object.kind, object }))],
    (events, options) =>
      [api.antrea(), api.calico()].map((plugin) => {
        const tracker = api.createSpanTracker(
          { pods: network.pods },
          { onInvalid: options?.onInvalid, plugin },
        );
        return [tracker.apply(events), tracker.unmodelled()];
      }),
  );
}
