// The declarations of docs/testing.md, and the sets and rows that users write.
import { expect as jestExpect } from 'expect';
import { type ConnectionSet, compilePolicies, diffAccess, findAllowed, type Selector } from 'kube-primitives';
import { type PolicyMatchers, policyMatchers } from 'kube-primitives/testing';
import { expect } from 'vitest';

declare module 'vitest' {
  interface Matchers extends PolicyMatchers {}
}
declare module 'expect' {
  interface Matchers<R> extends PolicyMatchers<R> {}
}
expect.extend(policyMatchers);
jestExpect.extend(policyMatchers);

const model = compilePolicies({}, { podCidrs: ['10.244.0.0/16'] });
const web: Selector = { matchLabels: { app: 'web' } };
const set: ConnectionSet = {
  to: ['shop/db', { namespace: 'shop', pods: 'app=cache' }],
  except: [{ from: { pods: web }, ports: [{ port: 'sql' }, { protocol: 'UDP', port: 1, endPort: 9 }] }],
};

for (const matchers of [expect(model), expect(model).not, jestExpect(model), jestExpect(model).not]) {
  matchers.toDenyAll(set);
  matchers.toAllowAll({ from: { outside: true } });
  matchers.toAllowSameAs(model);
  matchers.toDenyByDefault('egress', { namespace: 'shop' });
  matchers.toAllow({ from: 'shop/web', to: 'shop/db', port: 5432 }, { certain: true });
  // @ts-expect-error A set selects pods with `pods`.
  matchers.toDenyAll({ to: { namespace: 'shop', labels: { app: 'db' } } });
  // @ts-expect-error A side is in lower case.
  matchers.toDenyByDefault('Ingress');
}

for (const row of diffAccess(model, model)) model.check(findAllowed(model, row) ?? row.witness);
