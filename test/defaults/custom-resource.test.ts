import { describe, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { problemsOf } from '../support/inputs.js';
import { edited } from '../support/pointers.js';
import { CRDS, sample } from '../support/update-samples.js';

// The recorded Widgets of apply-defaults.test.ts cover pruning, nulls and defaults.

const [crd] = CRDS;
const { desired } = sample('Widget/bare');
const SCHEMA = '/spec/versions/0/schema/openAPIV3Schema';

test("the schema is that of the object's own group, kind and version", () => {
  const spec = { type: 'object', properties: { newer: { type: 'integer', default: 2 } } };
  const v2 = { name: 'v2', schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } };
  const crds = [
    desired,
    edited(crd, { set: { '/spec/group': 'other.example.com' } }),
    edited(crd, { set: { '/spec/versions/-': v2 } }),
  ];
  const specOf = (version: string) =>
    applyDefaults({ ...desired, apiVersion: `cases.example.com/${version}` }, { crds }).spec;
  expect([specOf('v2'), specOf('v3')]).toEqual([{ newer: 2 }, {}]);
});

test('status is data like any other without a status subresource', () => {
  const object = { ...desired, status: { size: 1, unknown: 1 } };
  const plain = edited(crd, { unset: ['/spec/versions/0/subresources'] });
  expect([crd, plain].map((each) => applyDefaults(object, { crds: [each] }).status)).toEqual([
    { phase: 'New' },
    { size: 1 },
  ]);
});

test('a definition from before pruning prunes nothing', () => {
  const old = edited(crd, { set: { '/spec/preserveUnknownFields': true } });
  expect(applyDefaults({ ...desired, unknown: 1 }, { crds: [old] }).unknown).toBe(1);
});

test('a default is a fresh copy each time', () => {
  const [first, second] = [1, 2].map(() => applyDefaults(desired, { crds: CRDS }).spec.retry);
  expect(first).toEqual({ times: 3 });
  expect(first).not.toBe(second);
});

test('equal definitions count once, and different ones are a problem in either order', () => {
  expect(applyDefaults(desired, { crds: [crd, edited(crd)] })).toEqual(
    applyDefaults(desired, { crds: CRDS }),
  );
  const other = edited(crd, { set: { [`${SCHEMA}/properties/spec/properties/size/default`]: 2 } });
  for (const crds of [
    [crd, other],
    [other, crd],
  ]) {
    expect(problemsOf(() => applyDefaults(desired, { crds }))).toMatchObject([
      { code: 'duplicate', object: 'CustomResourceDefinition/widgets.cases.example.com' },
    ]);
  }
});

test('a problem in the part of a schema that is used names the definition', () => {
  const crds = [edited(crd, { set: { [`${SCHEMA}/properties/spec/nullable`]: 'yes' } })];
  expect(problemsOf(() => applyDefaults(desired, { crds }))).toMatchObject([
    {
      object: 'CustomResourceDefinition/widgets.cases.example.com',
      path: 'spec.versions[0].schema.openAPIV3Schema.properties.spec.nullable',
    },
  ]);
});

describe('a schema whose defaults never end is refused', () => {
  const withSpec = (spec: object) => {
    const copy = edited(crd);
    copy.spec.versions[0].schema.openAPIV3Schema.properties.spec = spec;
    return problemsOf(() => applyDefaults(desired, { crds: [copy] })).map(({ code }) => code);
  };

  test('if it holds itself', () => {
    const spec: any = { type: 'object', default: {}, properties: {} };
    spec.properties.again = spec;
    expect(withSpec(spec)).toEqual(['too-deep']);
  });

  test('if its parts are shared', () => {
    let spec: object = { type: 'integer', default: 1 };
    for (let level = 0; level < 12; level++) {
      spec = {
        type: 'object',
        default: {},
        properties: Object.fromEntries([...'abcdefghij'].map((name) => [name, spec])),
      };
    }
    expect(withSpec(spec)).toEqual(['too-large']);
  });
});

describe('SecurityContextConstraints', () => {
  const constraints = (fields: object): any =>
    applyDefaults({ apiVersion: 'security.openshift.io/v1', kind: 'SecurityContextConstraints', ...fields });

  test("get OpenShift's defaults, and keep the nulls that their schema requires", () => {
    expect(constraints({ priority: null, groups: null, allowHostDirVolumePlugin: true })).toMatchObject({
      priority: null,
      allowPrivilegeEscalation: true,
      fsGroup: { type: 'RunAsAny' },
      supplementalGroups: { type: 'RunAsAny' },
      users: [],
      groups: [],
      volumes: ['*'],
      userNamespaceLevel: 'AllowHostLevel',
    });
  });

  test.each([
    [['secret', 'configMap', 'secret'], true, ['configMap', 'hostPath', 'secret']],
    [['secret', 'hostPath'], false, ['secret']],
    [[], true, ['hostPath']],
    [[], false, ['none']],
  ])('%j with host paths %s become %j', (volumes, allowHostDirVolumePlugin, expected) => {
    expect(constraints({ volumes, allowHostDirVolumePlugin }).volumes).toEqual(expected);
  });

  test('spell out * where host paths are not allowed', () => {
    const { volumes } = constraints({ volumes: ['*'] });
    expect(['*', 'hostPath', 'csi', 'secret'].filter((type) => volumes.includes(type))).toEqual([
      'csi',
      'secret',
    ]);
  });
});
