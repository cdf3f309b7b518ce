export default function addCalls({ api, call, network }) {
  const snapshot = JSON.parse(JSON.stringify(api.createNodeFeed(network).snapshot('n1')));
  call('createNftRuleset', [snapshot, { table: 'pods', established: 'recheck' }], (messages, options) =>
    api.createNftRuleset(messages, options).script(),
  );
  call('createNftRuleset', [snapshot, 'NetworkPolicy/default/db spec.ingress[0]'], (messages, comment) => {
    const ruleset = api.createNftRuleset([]);
    return [ruleset.apply(messages), ruleset.sourceOf(comment)];
  });
}
