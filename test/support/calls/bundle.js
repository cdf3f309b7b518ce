export default function addCalls({ api, call, one }) {
  const options = { name: 'shop', fieldManager: 'me' };
  const desired = ['Service', 'ConfigMap', 'NetworkPolicy'].map(one);
  const { steps, inventory } = api.planBundle([...desired, one('Secret')], [], options);
  const live = steps.map(({ object }) => ({ ...object, metadata: { ...object.metadata, uid: 'u' } }));
  for (const method of ['put', 'apply']) {
    call('planBundle', [
      desired,
      live.slice(1),
      { ...options, method, inventory, allowDataLoss: ['Secret'] },
    ]);
  }
  for (const kind of ['Pod', 'Deployment', 'Gateway', 'HTTPRoute', 'Probe']) {
    call('checkReadiness', [one(kind), { now: '2025-06-01T00:00:00Z' }]);
  }
}
