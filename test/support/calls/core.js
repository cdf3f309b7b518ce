export default function addCalls({ api, call }) {
  const ready = { type: 'Ready', status: 'True', reason: 'Up' };
  call('withDates', [api.setCondition([], ready, '2025-06-01T00:00:00Z')]);
}
