import { runInNewContext } from 'node:vm';
import { ObjectSerializer } from '@kubernetes/client-node/dist/serializer.js';
import { describe, expect, test } from 'vitest';
import { everyCall } from '../support/every-call.js';
import { deepFreeze } from '../support/inputs.js';
import * as api from '../support/whole-api.js';

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isKubeObject = (value) =>
  isObject(value) && Object.hasOwn(value, 'apiVersion') && isObject(value.metadata);

/** Rebuilds a value from the leaves up. `field` is the name under which an object, or its list, stands. */
function reshape(value, change, field = '') {
  if (Array.isArray(value)) return value.map((item) => reshape(item, change, field));
  if (!isObject(value)) return value;
  return change(
    Object.fromEntries(Object.entries(value).map(([key, child]) => [key, reshape(child, change, key)])),
    field,
  );
}

const eachObject = (change) => (args) =>
  reshape(args, (value, field) => (isKubeObject(value) ? change(value, field) : value));

/** Such objects come as wire JSON from every client, always with their type. */
const isOfAnotherProject = (apiVersion) => /\..*(?<!k8s\.io)\//.test(apiVersion);

/** client-node's own model. Its reader would drop a key called `__proto__`, so those maps are put back. */
function toModel(object) {
  if (isOfAnotherProject(object.apiVersion)) return object;
  const restore = (model, wire) => {
    if (typeof wire !== 'object' || wire === null || model instanceof Date) return model;
    if (Object.hasOwn(wire, '__proto__')) return wire;
    for (const key of Object.keys(model)) model[key] = restore(model[key], wire[key] ?? wire[key.slice(1)]);
    return model;
  };
  const version = object.apiVersion.split('/').at(-1).toUpperCase();
  return restore(ObjectSerializer.deserialize(structuredClone(object), version + object.kind), object);
}

const SINGLE_KIND_FIELD =
  /^(namespaces|nodes|pods|services|serviceAccounts|endpoints|secrets|configMaps|\w+Policies|gateway\w+|listenerSets|referenceGrants|object)$/;

const FORMS = {
  frozen: deepFreeze,
  'client-node models': eachObject(toModel),
  'kindless list items': eachObject(({ apiVersion, kind, ...rest }, field) =>
    SINGLE_KIND_FIELD.test(field) && !isOfAnotherProject(apiVersion) ? rest : { apiVersion, kind, ...rest },
  ),
  'both spellings mixed': eachObject((object) => {
    if (object.kind !== 'NetworkPolicy' || !object.spec?.ingress) return object;
    const ingress = object.spec.ingress.map((rule, index) => ({
      ...rule,
      from: index === 0 ? undefined : rule.from,
      _from: rule.from,
    }));
    return { ...object, spec: { ...object.spec, ingress } };
  }),
  'no prototypes': (args) => reshape(args, (value) => Object.setPrototypeOf(value, null)),
  'another realm': (args) => runInNewContext('JSON.parse')(JSON.stringify(args)),
  'keys set to undefined': eachObject((object) =>
    reshape(object, (value) => ({ ...value, unset: undefined })),
  ),
  "Helm's nulls": eachObject((object) => ({
    status: null,
    ...object,
    metadata: { labels: null, annotations: null, ownerReferences: null, ...object.metadata },
  })),
  'missing namespaces': eachObject((object) =>
    object.metadata.namespace === 'default'
      ? { ...object, metadata: { ...object.metadata, namespace: undefined } }
      : object,
  ),
  'reversed lists of objects': (args) =>
    reshape(args, (value) =>
      Object.hasOwn(value, 'workloads') ? { ...value, workloads: value.workloads.toReversed() } : value,
    ),
};

/** What a result means to the API server, for which null is absent and no namespace is `default`. */
function meaning(result) {
  const text = JSON.stringify([result], (_, value) =>
    value instanceof Map || value instanceof Set ? [...value] : (value ?? undefined),
  );
  return eachObject((object) => ({ ...object, metadata: { namespace: 'default', ...object.metadata } }))(
    JSON.parse(text),
  );
}

const calls = everyCall(api).filter(({ args }) => args.some((arg) => typeof arg === 'object'));

describe.each(Object.entries(FORMS))('%s', (_, toForm) => {
  test.each(calls)('give $name the same result as wire JSON (%#)', ({ args, run }) => {
    const expected = meaning(run(...structuredClone(args)));
    expect(meaning(run(...toForm(structuredClone(args))))).toEqual(expected);
  });
});

test('the models are real ones, with their own names and Dates', () => {
  const model = toModel({
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { creationTimestamp: '2025-01-01T00:00:00Z' },
    spec: { limits: [{ default: {} }] },
  });
  expect([
    model.constructor.name,
    Object.keys(model.spec.limits[0]),
    model.metadata.creationTimestamp,
  ]).toEqual(['V1LimitRange', ['_default'], new Date('2025-01-01')]);
});
