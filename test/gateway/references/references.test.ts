import { describe, expect, test } from 'vitest';
import { attachRoutes, resolveListeners } from '../../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  core,
  day,
  gateway,
  grant,
  listener,
  listenerSet,
  outcomes,
  pem,
  route,
  statusOf,
  tlsSecret,
} from '../../support/gateway-objects.js';

const MAIN = 'Gateway/infra/main';
const web = listener('web', 'HTTP', 80);
const secure = (...certificateRefs: object[]) =>
  listener('secure', 'HTTPS', 443, undefined, certificateRefs.length ? { tls: { certificateRefs } } : {});
const firstListener = (objects: unknown[], options = {}) =>
  statusOf(objects, options)[MAIN].status.listeners[0];

describe('certificates', () => {
  const key = pem('PRIVATE KEY');
  const crt = pem('CERTIFICATE');
  const encoded = (crt: string, key: string) => ({ data: { 'tls.crt': btoa(crt), 'tls.key': btoa(key) } });

  test.each([
    ['PEM', encoded(crt, key), true],
    ['stringData', { stringData: { 'tls.crt': crt, 'tls.key': key } }, true],
    [
      'text around the armour',
      encoded(`subject=x\n${crt}${crt}\n\n`, pem('EC PARAMETERS') + pem('EC PRIVATE KEY')),
      true,
    ],
    [
      'wrapped base64',
      { data: { 'tls.crt': btoa(crt).replace(/.{64}/g, '$&\n'), 'tls.key': btoa(key) } },
      true,
    ],
    ['CRLF and spaces after lines', encoded(crt.replaceAll('\n', ' \r\n'), key), true],
    ['nothing between the lines', encoded(crt.replace(/^c.*\n/gm, ''), key), false],
    ['words between the lines', encoded(crt, key.replace(/^c.*\n/m, 'your key here\n')), false],
    ['junk in the second certificate', encoded(crt + crt.replace('cGxh', '<..>'), key), false],
    ['an encrypted key', encoded(crt, pem('ENCRYPTED PRIVATE KEY')), false],
    [
      'an encrypted key of the old form',
      encoded(crt, pem('RSA PRIVATE KEY').replace('\n', '\nProc-Type: 4,ENCRYPTED\n\n')),
      false,
    ],
    ['plain text', encoded('hunter2', 'hunter2'), false],
    ['the two swapped', encoded(key, crt), false],
    ['a cut-off key', encoded(crt, key.slice(0, 150)), false],
    ['PEM that is not encoded', { data: { 'tls.crt': crt, 'tls.key': key } }, false],
    ['PEM that lacks its padding', encoded(crt, key.replace('\n-----END', 'YQ\n-----END')), false],
    ['PEM with padding', encoded(crt, key.replace('\n-----END', 'YQ=\r\n= \n-----END')), true],
    ['PEM with only white space', encoded(crt, key.replace(/cGx.*/g, ' ')), false],
    ['base64 with a space', { data: { 'tls.crt': ` ${btoa(crt)}`, 'tls.key': btoa(key) } }, false],
    ['no key', { data: { 'tls.crt': btoa(crt) } }, false],
    ['data of the wrong type', { data: 'hunter2' }, false],
  ])('a Secret with %s', (_, content, resolves) => {
    const status = firstListener([gateway('main', [secure()]), core('Secret', 'cert', content)]);
    expect(brief(status)).toEqual({
      Accepted: 'True/Accepted',
      Programmed: resolves ? 'Unknown/Pending' : 'False/Invalid',
      ResolvedRefs: resolves ? 'True/ResolvedRefs' : 'False/InvalidCertificateRef',
    });
    expect(JSON.stringify(status)).not.toMatch(/hunter2|aHVudGVy|BEGIN|LS0t|cGxh/);
  });

  test('one bad certificate among several does not end a listener', () => {
    const objects = [
      gateway('main', [secure({ name: 'cert', namespace: 'vault' }, { name: 'cert' })]),
      tlsSecret(),
      tlsSecret('vault/cert'),
    ];
    expect(attachRoutes(cluster(objects), { controllerName })).toMatchObject([
      { serving: true, certificates: ['Secret/infra/cert'] },
    ]);
    expect(brief(firstListener(objects)).ResolvedRefs).toBe('False/RefNotPermitted');
    expect(brief(statusOf(objects)[MAIN].status).ResolvedRefs).toBe('False/ListenersNotResolved');
  });

  test('without a grant, status does not give away whether the Secret exists', () => {
    const main = gateway('main', [secure({ name: 'cert', namespace: 'vault' })]);
    expect(firstListener([main, tlsSecret('vault/cert')])).toEqual(firstListener([main]));
  });

  test.each([
    [{ name: 'cert' }, 'True/ResolvedRefs'],
    [{ name: 'none' }, 'False/InvalidClientCertificateRef'],
    [{ name: 'cert', kind: 'ConfigMap' }, 'False/InvalidClientCertificateRef'],
    [{ name: 'cert', namespace: 'vault' }, 'False/RefNotPermitted'],
  ])('the client certificate %o is %s', (clientCertificateRef, ResolvedRefs) => {
    const { status } = statusOf([
      gateway('main', [web], { tls: { backend: { clientCertificateRef } } }),
      tlsSecret(),
    ])[MAIN];
    expect(brief(status)).toMatchObject({ Accepted: 'True/Accepted', ResolvedRefs });
  });
});

describe('frontend CA references', () => {
  const ca = (name: string, rest = {}) => ({ group: '', kind: 'ConfigMap', name, ...rest });
  const validation = (...caCertificateRefs: object[]) => ({ validation: { caCertificateRefs } });
  const bundle = (id: string) => core('ConfigMap', id, { data: { 'ca.crt': pem('CERTIFICATE') } });
  const around = [
    tlsSecret(),
    bundle('ca'),
    bundle('pki/ca'),
    bundle('pki/open'),
    core('ConfigMap', 'empty'),
    grant('pki/g', { kind: 'Gateway', namespace: 'infra' }, { kind: 'ConfigMap', name: 'open' }),
  ];
  const NONE = 'False/NoValidCACertificate';

  test.each([
    [[ca('ca')], 'True/Accepted', 'True/ResolvedRefs'],
    [[ca('open', { namespace: 'pki' })], 'True/Accepted', 'True/ResolvedRefs'],
    [[ca('none'), ca('ca')], 'True/Accepted', 'False/InvalidCACertificateRef'],
    [[ca('none')], NONE, 'False/InvalidCACertificateRef'],
    [[ca('empty')], NONE, 'False/InvalidCACertificateRef'],
    [[ca('ca', { kind: 'Service' })], NONE, 'False/InvalidCACertificateKind'],
    [[ca('ca', { namespace: 'pki' })], NONE, 'False/RefNotPermitted'],
  ])('%j: %s, %s', (refs, Accepted, ResolvedRefs) => {
    const objects = [
      gateway('main', [secure()], { tls: { frontend: { default: validation(...refs) } } }),
      around,
    ];
    expect(brief(firstListener(objects))).toMatchObject({ Accepted, ResolvedRefs });
    expect(resolveListeners(cluster(objects))[0]?.accepted).toBe(Accepted !== NONE);
  });

  test("they apply to HTTPS alone, and a port's entry replaces the default", () => {
    const perPort = [
      { port: 1, tls: validation(ca('ca')) },
      { port: 2, tls: {} },
    ];
    const listeners = [
      secure(),
      web,
      listener('pass', 'TLS', 3),
      listener('own', 'HTTPS', 1),
      listener('off', 'HTTPS', 2),
    ];
    const resources = cluster(
      gateway('main', listeners, { tls: { frontend: { default: validation(ca('none')), perPort } } }),
      around,
    );
    expect(outcomes(resolveListeners(resources))).toEqual({
      secure: 'NoValidCACertificate',
      web: 'accepted',
      pass: 'accepted',
      own: 'accepted',
      off: 'accepted',
    });
    expect(outcomes(resolveListeners(resources, { unchecked: ['configMaps'] })).secure).toBe('accepted');
  });

  test('they reach a ListenerSet, whose status does not name them; and the listener keeps its port', () => {
    const tls = { frontend: { default: validation(ca('private-name')) } };
    const objects = [
      gateway('main', [web], { tls }),
      listenerSet('red/set', [secure()], day(1)),
      listenerSet('blue/set', [listener('raw', 'TCP', 443)], day(2)),
    ];
    expect(outcomes(resolveListeners(cluster(objects), { strategy: 'keep-serving' }))).toMatchObject({
      secure: 'NoValidCACertificate',
      raw: 'ProtocolConflict',
    });
    expect(JSON.stringify(statusOf(objects)['ListenerSet/red/set'].status)).not.toContain('private-name');
  });

  test('the insecure mode shows on the Gateway', () => {
    const tls = {
      frontend: { default: { validation: { mode: 'AllowInsecureFallback', caCertificateRefs: [ca('ca')] } } },
    };
    expect(
      brief(statusOf([gateway('main', [secure()], { tls }), around])[MAIN].status)
        .InsecureFrontendValidationMode,
    ).toBe('True/ConfigurationChanged');
  });
});

describe('backends', () => {
  const resolvedRefs = (rule: object, others: unknown[] = [], options = {}) =>
    brief(
      statusOf(
        [
          gateway('main', [web]),
          route('shop', { rules: [rule] }),
          core('Service', 'app'),
          core('Service', 'far/app'),
          others,
        ],
        options,
      )['HTTPRoute/infra/shop'].status.parents[0],
    ).ResolvedRefs;
  const far = { backendRefs: [{ name: 'app', namespace: 'far' }] };
  const from = { kind: 'HTTPRoute', namespace: 'infra' };

  test('mirrors count, on a rule and on a backend', () => {
    const filters = [{ type: 'RequestMirror', requestMirror: { backendRef: { name: 'none' } } }];
    expect(resolvedRefs({ backendRefs: [{ name: 'app' }] })).toBe('True/ResolvedRefs');
    expect(resolvedRefs({ filters })).toBe('False/BackendNotFound');
    expect(resolvedRefs({ backendRefs: [{ name: 'app', filters }] })).toBe('False/BackendNotFound');
  });

  test('one and the same grant must match both ends', () => {
    const halves = [
      grant('far/a', from, { kind: 'Secret' }),
      grant('far/b', { ...from, kind: 'GRPCRoute' }, { kind: 'Service' }),
    ];
    expect(resolvedRefs(far, halves)).toBe('False/RefNotPermitted');
    expect(resolvedRefs(far, [grant('far/c', from, { kind: 'Service' })])).toBe('True/ResolvedRefs');
  });

  test('the controller names its kinds, and may say which objects exist', () => {
    const kind = { group: 'multicluster.x-k8s.io', kind: 'ServiceImport' };
    const rule = { backendRefs: [{ ...kind, name: 'app' }] };
    expect(resolvedRefs(rule)).toBe('False/InvalidKind');
    expect(resolvedRefs(rule, [], { supportedBackendKinds: [kind] })).toBe('True/ResolvedRefs');
    expect(resolvedRefs(rule, [], { supportedBackendKinds: [{ ...kind, existing: ['infra/app'] }] })).toBe(
      'True/ResolvedRefs',
    );
    expect(resolvedRefs(rule, [], { supportedBackendKinds: [{ ...kind, existing: [] }] })).toBe(
      'False/BackendNotFound',
    );
  });

  test('what a linter cannot see is left unchecked', () => {
    expect(resolvedRefs({ backendRefs: [{ name: 'none' }] }, [], { unchecked: ['services'] })).toBe(
      'True/ResolvedRefs',
    );
    expect(resolvedRefs(far, [], { unchecked: ['services'] })).toBe('False/RefNotPermitted');
    expect(resolvedRefs(far, [], { unchecked: ['referenceGrants'] })).toBe('True/ResolvedRefs');
    const bare = { gateways: [gateway('main', [secure()])] };
    expect(attachRoutes(bare, { controllerName })).toEqual([]);
    expect(attachRoutes(bare, { controllerName, unchecked: ['gatewayClasses', 'secrets'] })).toMatchObject([
      { serving: true },
    ]);
  });
});
