export default function addCalls({ api, call, lenient, one }) {
  const ready = { type: 'Ready', status: 'True', reason: 'Up' };
  const page = { kind: 'PodList', metadata: { resourceVersion: '7', continue: '' }, items: [one('Pod')] };
  const calico = { apiVersion: 'projectcalico.org/v3', kind: 'NetworkPolicy', metadata: { name: 'db' } };
  lenient('collectResources', [[page, calico], { wholeLists: true }]);
  call('objectKey', [calico]);
  call('withDates', [api.setCondition([], ready, '2025-06-01T00:00:00Z')]);
}
