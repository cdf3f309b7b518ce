// What the random clusters of Calico and Antrea share.
import fc from 'fast-check';
import { endpoints, service, serviceAccount } from './plugin-objects.js';
import { labels, members, oneOf, some } from './policy-clusters.js';

/** An object with a few of these fields. Each is there about once in `oneIn` times. */
export function sparse(oneIn: number, fields: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<any> {
  const entries = Object.entries(fields).map(([name, value]) =>
    fc.oneof({ weight: oneIn - 1, arbitrary: fc.constant({}) }, fc.record({ [name]: value })),
  );
  return fc.tuple(...entries).map((parts) => Object.assign({}, ...parts));
}

/** One object with the fields of all. */
export function merged(...parts: fc.Arbitrary<object>[]): fc.Arbitrary<any> {
  return fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
}

/** The objects of `members`, where pods also have service accounts. Only the account `x/one` is given. */
export function membersWithAccounts(options?: Parameters<typeof members>[0]): fc.Arbitrary<any[]> {
  const accounts = some(oneOf(undefined, 'one', 'two'), 12, 12);
  return fc.tuple(members(options), accounts, labels).map(([objects, names, ofAccount]) => [
    serviceAccount('x/one', ofAccount),
    ...objects.map((given, index) => {
      const object: any = structuredClone(given);
      const spec = object.spec?.template?.spec ?? object.spec;
      if (spec && names[index]) spec.serviceAccountName = names[index];
      return object;
    }),
  ]);
}

const servicePorts = oneOf(
  [{ port: 80 }],
  [{ port: 1, targetPort: 81 }],
  [{ port: 80, targetPort: 'http' }],
  [
    { name: 'one', port: 53, protocol: 'UDP', targetPort: 'dns' },
    { name: 'two', port: 82, protocol: 'SCTP' },
  ],
);
const podSelector = oneOf({ app: 'a' }, { app: 'b' }, { app: 'a', tier: 'b' });

/** `x/web` and `y/web` select pods. `x/manual` has no selector, and its Endpoints are given. */
export const services: fc.Arbitrary<any[]> = fc
  .tuple(podSelector, podSelector, servicePorts, servicePorts)
  .map(([inX, inY, portsInX, portsInY]) => [
    service('x/web', { selector: inX, ports: portsInX }),
    service('y/web', { selector: inY, ports: portsInY }),
    service('x/manual', { ports: [{ port: 80 }] }),
    endpoints('x/manual', [
      { addresses: [{ ip: '192.0.2.1' }, { ip: '10.0.0.2' }], ports: [{ port: 80 }] },
      { addresses: [{ ip: '10.0.0.200' }], ports: [{ port: 81, protocol: 'UDP' }] },
    ]),
  ]);
