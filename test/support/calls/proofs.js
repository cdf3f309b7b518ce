export default function addCalls({ api, call, model, query }) {
  const set = {
    from: [
      { namespaces: { matchLabels: { team: 'a' } }, pods: 'app', serviceAccounts: ['ci-*'] },
      '10.0.0.0/8',
    ],
    to: ['default/db', { outside: true, cidrs: ['::/0'], hosts: ['*.example.com'] }],
    ports: [{ protocol: 'TCP', port: 80, endPort: 81 }],
    except: [{ from: { namespace: 'default', podLabelPatterns: { app: 'w*' } }, to: { entities: ['host'] } }],
  };
  const empty = api.compilePolicies({});
  const small = api.compilePolicies({
    networkPolicies: [{ metadata: { name: 'web' }, spec: { ingress: [{ ports: [{ port: 80 }] }] } }],
  });
  const models = { empty, small };
  const modelFor = (name) => (name === 'empty' || name === 'small' ? models[name] : name);
  call('findAllowed', [set], (given) => api.findAllowed(model, given));
  call('findDenied', ['small', { to: { namespace: 'default' } }], (name, given) =>
    api.findDenied(modelFor(name), given),
  );
  call('exposureOf', ['small', { namespace: 'default' }], (name, pods) =>
    api.exposureOf(modelFor(name), pods),
  );
  call('diffAccess', ['empty', 'small'], (before, after) =>
    api.diffAccess(modelFor(before), modelFor(after)),
  );
  call('accessToMarkdown', [
    api.diffAccess(empty, small).map(({ witness, ...row }) => row),
    { maxLength: 1000 },
  ]);
  call('ruleCoverage', ['small', [{ ...query, to: { namespace: 'default' } }]], (name, queries) =>
    api.ruleCoverage(modelFor(name), queries),
  );
  call('policyMatchers', ['ingress', { namespace: 'default' }], (side, pods) =>
    api.policyMatchers.toDenyByDefault(small, side, pods).message(),
  );
  call(
    'policyMatchers',
    [{ certain: false }],
    (options) => api.policyMatchers.toDeny(model, query, options).pass,
  );
}
