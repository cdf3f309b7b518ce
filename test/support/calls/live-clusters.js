export default function addCalls({ api, call, model }) {
  const [first, second] = model.endpoints();
  const rows = [...model.connections()].slice(0, 3);
  call('connectionsToMarkdown', [rows, { maxLength: 150 }]);
  call('diffToMarkdown', [api.diffPolicies(api.compilePolicies({}), model).slice(0, 3), { maxLength: 150 }]);
  call('explainConnections', [{ from: first, to: second, port: 80 }], (filter) => [
    ...api.explainConnections(model, filter),
  ]);
}
