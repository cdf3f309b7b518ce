// Random valid Antrea objects, over the names, labels, ports and addresses of policy-clusters.ts.
import fc from 'fast-check';
import { merged, services, sparse } from './plugin-clusters.js';
import { antreaGroup, antreaPolicy, antreaTier } from './plugin-objects.js';
import {
  ipBlock,
  namespaceName,
  namespaceSelector,
  networkPort,
  oneOf,
  partial,
  selector,
  some,
} from './policy-clusters.js';

const GROUPS = ['one', 'two', 'parent'];
const group = fc.record({ group: oneOf(...GROUPS) });
const selectors = partial({ podSelector: selector, namespaceSelector });
const account = fc.record({
  serviceAccount: fc.record({ namespace: namespaceName, name: oneOf('one', 'default') }),
});
const namespaces = merged(
  fc.record({
    namespaces: oneOf({ match: 'Self' }, { sameLabels: ['app'] }, { sameLabels: ['app', 'tier'] }),
  }),
  sparse(2, { podSelector: selector }),
);
const fqdn = fc.record({ fqdn: oneOf('*.example.com', '*example.com', 'A.example.com', 'b.*.com', '*') });

function policySpec(scope: string, tier: string | undefined) {
  const appliedTo = some(
    scope
      ? fc.oneof(partial({ podSelector: selector }), group)
      : fc.oneof(selectors, selectors, group, account),
    1,
    2,
  );
  const peers = [
    selectors,
    selectors,
    group,
    account,
    fc.record({ ipBlock }),
    fc.record({ nodeSelector: selector }),
    ...(scope ? [] : [namespaces]),
  ];
  const rule = (field: string, peer: fc.Arbitrary<object>, own: fc.Arbitrary<object>) =>
    merged(
      fc.record({
        action: oneOf('Allow', 'Allow', 'Drop', 'Reject', tier === 'baseline' ? 'Drop' : 'Pass'),
        [field]: some(peer, 0, 2),
      }),
      sparse(2, { ports: some(networkPort, 0, 2) }),
      sparse(10, { protocols: fc.constant([{ icmp: {} }]) }),
      own,
    );
  const rules = (own: fc.Arbitrary<object>, fewest: number) =>
    fc.record({
      ingress: some(rule('from', fc.oneof(...peers), own), fewest, 3),
      egress: some(rule('to', fc.oneof(...peers, fqdn), own), 0, 3),
    });
  return merged(
    fc.record({ priority: oneOf(1, 1, 1.5, 2), ...(tier && { tier: fc.constant(tier) }) }),
    fc.oneof(merged(fc.record({ appliedTo }), rules(fc.constant({}), 0)), rules(fc.record({ appliedTo }), 1)),
  );
}

const TIERS = [undefined, undefined, 'Emergency', 'platform', 'application', 'custom', 'baseline'];
const policy = fc
  .tuple(oneOf('', '', 'x/', 'y/'), oneOf(...TIERS))
  .chain(([scope, tier]) => fc.tuple(fc.constant(scope), policySpec(scope, tier)));

/** The groups of one scope. A Group selects only pods of its own namespace, so that `appliedTo` may name it. */
function groups(scope: string): fc.Arbitrary<any[]> {
  const name = oneOf('web', 'web', scope === 'y/' ? 'web' : 'manual');
  const leaf = fc.oneof(
    scope ? partial({ podSelector: selector }) : selectors,
    fc.record({ ipBlocks: some(ipBlock, 1, 2) }),
    fc.record({
      serviceReference: scope
        ? fc.record({ name })
        : oneOf(
            { namespace: 'x', name: 'manual' },
            { namespace: 'x', name: 'web' },
            { namespace: 'y', name: 'web' },
          ),
    }),
    scope ? fc.record({ podSelector: selector }) : fc.record({ nodeSelector: selector }),
  );
  const parent = fc.record({
    childGroups: oneOf(['one'], ['one', 'two'], ['one', 'two'], ['two', 'parent']),
  });
  return fc
    .tuple(leaf, leaf, parent)
    .map((specs) => specs.map((spec, index) => antreaGroup(scope + GROUPS[index], spec)));
}

/** Policies of both kinds, with the Tier, groups and Services that they name. */
export const antreaObjects: fc.Arbitrary<any[]> = fc
  .tuple(some(policy, 1, 4), oneOf(10, 210, 230), groups(''), groups('x/'), groups('y/'), services)
  .map(([policies, priority, ...others]) => [
    ...policies.map(([scope, spec], index) => antreaPolicy(`${scope}antrea-${index}`, spec)),
    antreaTier('custom', priority),
    ...others.flat(),
  ]);
