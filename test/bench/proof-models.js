// The sets of policies on which proofs are measured. Each function gives Namespaces and NetworkPolicies.
import { seededRandom } from './measure.js';

const NAME = 'kubernetes.io/metadata.name';

const namespace = (name, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});
export const policy = (namespace, name, spec) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace, name },
  spec,
});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const labelled = (key, value) => ({ matchLabels: { [key]: value } });

/** The objects of the shared case `proofs/platform.json`. */
export function platformObjects({ labels, specs, namespaces }) {
  return namespaces.flatMap(([name, label, own]) => [
    namespace(name, labels[label]),
    ...own.map((spec, index) => policy(name, `policy-${index}`, specs[spec])),
  ]);
}

/** 100 namespaces, each with a default deny and nine apps. Each calls the next app, here and in the next namespace. */
export function tenants() {
  const peers = (tenant, app) => [
    { podSelector: labelled('app', `app-${app % 9}`) },
    {
      namespaceSelector: labelled(NAME, `tenant-${tenant % 100}`),
      podSelector: labelled('app', `app-${app % 9}`),
    },
  ];
  return times(100, (tenant) => [
    namespace(`tenant-${tenant}`, { team: `team-${tenant % 10}` }),
    policy(`tenant-${tenant}`, 'deny', { podSelector: {}, policyTypes: ['Ingress', 'Egress'] }),
    ...times(9, (app) =>
      policy(`tenant-${tenant}`, `app-${app}`, {
        podSelector: labelled('app', `app-${app}`),
        ingress: [{ from: peers(tenant + 99, app + 8), ports: [{ port: 8000 + app }] }],
        egress: [{ to: peers(tenant + 1, app + 1), ports: [{ port: 8000 + ((app + 1) % 9) }] }],
      }),
    ),
  ]).flat();
}

/** One namespace, where each client and each server has a label key of its own. */
export function grants(options) {
  return servers((index) => [index], options);
}

/** Like `grants`, but each server admits three of 100 client keys. */
export function mesh(options) {
  const random = seededRandom(1);
  return servers(() => times(3, () => random(100)), options);
}

function servers(clientsOf, { hasDefaultDeny = true } = {}) {
  return [
    namespace('shared'),
    ...(hasDefaultDeny ? [policy('shared', 'deny', { podSelector: {} })] : []),
    ...times(hasDefaultDeny ? 999 : 1000, (index) =>
      policy('shared', `server-${index}`, {
        podSelector: labelled(`server-${index}`, 'yes'),
        ingress: [
          {
            from: clientsOf(index).map((client) => ({ podSelector: labelled(`client-${client}`, 'yes') })),
            ports: [{ port: 8080 }],
          },
        ],
      }),
    ),
  ];
}

/** A pod of `loft` is closed only if its labels put each pigeon in a hole of its own, and there is one too few. */
export function pigeons(holes) {
  const sits = (pigeon, hole, operator) => ({ key: `pigeon-${pigeon}-in-${hole}`, operator });
  const homeless = times(holes + 1, (pigeon) => times(holes, (hole) => sits(pigeon, hole, 'DoesNotExist')));
  const crowded = times(holes, (hole) =>
    times(holes + 1, (one) =>
      times(one, (other) => [sits(one, hole, 'Exists'), sits(other, hole, 'Exists')]),
    ),
  ).flat(2);
  return [
    policy('loft', 'deny', { podSelector: {} }),
    ...[...homeless, ...crowded].map((matchExpressions, index) =>
      policy('loft', `open-${index}`, { podSelector: { matchExpressions }, ingress: [{}] }),
    ),
  ];
}
