import { afterAll, beforeAll, expect, test } from 'vitest';
import { applyDefaults, parseQuantity } from '../../src/defaults/index.js';
import { seededRandom } from '../bench/measure.js';
import { type DecodingServer, startDecodingServer } from '../support/decoding-server.js';
import { differences } from '../support/differences.js';
import { problemsOf } from '../support/inputs.js';
import { readOpenApi } from '../support/openapi.js';
import { IMAGES, objectMaker, randomQuantity } from '../support/random-objects.js';
import { contentOf } from '../support/stored-content.js';

// Random objects that need not be valid. update.test.ts compares valid ones with what is stored.

let server: DecodingServer;
beforeAll(async () => {
  server = await startDecodingServer();
});
afterAll(() => server?.stop());

/** Differences from an object that is decoded and defaulted, but not yet stored. */
const EXPECTED = [
  // Storage turns an empty list into null, and nil bytes into empty ones.
  /: (?:null|undefined) \| \[\]$/,
  /\/webhook: undefined \| \{"conversionReviewVersions":\[\]\}$/,
  /(?:\/data\/[^/]+|\/binaryData\/[^/]+|\/request): "" \| null$/,
  // Each kind's preparation for storage comes later.
  /^(?:Namespace \/spec\/finalizers|ServiceAccount \/secrets|PersistentVolumeClaim \/spec\/dataSource)/,
  /^EndpointSlice .*\/deprecatedTopology: undefined/,
  /^Service \/spec\/internalTrafficPolicy: undefined/,
  // From the server's clock; behind a closed gate; invalid, since a list of policies may not be empty.
  /\/timeAdded: undefined/,
  /\/image\/pullPolicy: "\w+" \| undefined$/,
  /^HorizontalPodAutoscaler .*\/policies: .* \| undefined$/,
];
const EXPECTED_ON_1_30 = [
  /^CronJob .*\/status: "True" \| ""$/,
  /\/podFailurePolicy\/.*: undefined \| null$/,
  /\/resourceClaims\/\d+\/source: undefined \| \{\}$/,
];

test('seeded random objects of every writable kind are decoded and defaulted as the server does', async () => {
  const api = await readOpenApi(server);
  const maker = objectMaker(api, 1);
  const expected = server.minor <= 30 ? [...EXPECTED, ...EXPECTED_ON_1_30] : EXPECTED;
  const found: string[] = [];
  for (const kind of api.kinds) {
    const isLarge = kind.kind === 'Pod' || kind.kind === 'CustomResourceDefinition';
    const objects = Array.from({ length: isLarge ? 400 : 50 }, () => maker.object(kind));
    for (const [index, decoded] of (await server.decode(objects)).entries()) {
      if (decoded === undefined) {
        problemsOf(() => applyDefaults(objects[index]));
        continue;
      }
      const texts = differences(contentOf(applyDefaults(objects[index])), contentOf(decoded));
      found.push(
        ...texts
          .map((text) => `${kind.kind} ${text}`)
          .filter((text) => !expected.some((pattern) => pattern.test(text))),
      );
    }
  }
  expect(found).toEqual([]);
});

const pod = (spec: object) => ({
  apiVersion: 'v1',
  kind: 'PodTemplate',
  metadata: { name: 'a' },
  template: { spec },
});

test('each image gets the pull policy that the server gives it', async () => {
  const object = pod({ containers: IMAGES.map((image) => ({ name: 'a', image })) });
  const [decoded] = await server.decode([object]);
  expect((applyDefaults(object) as any).template.spec).toEqual(decoded.template.spec);
});

test('quantities are spelt, or refused, as the server does', async () => {
  const random = seededRandom(1);
  const odd = [
    '.',
    '+',
    '-',
    'e3',
    'Ei',
    'n',
    '.n',
    '1e',
    '1e+',
    '1ee3',
    '1e3Ki',
    '1.2.3',
    ' 1Gi ',
    '1 Gi',
    '-0',
    '0x10',
  ];
  const quantities = [...odd, ...Array.from({ length: 800 }, () => randomQuantity(random))];
  const objects = quantities.map((sizeLimit) => pod({ volumes: [{ emptyDir: { sizeLimit } }] }));
  const ours = quantities.map((quantity) => {
    try {
      return [quantity, parseQuantity(quantity).text];
    } catch {
      return [quantity, undefined];
    }
  });
  const theirs = (await server.decode(objects)).map((decoded, index) => [
    quantities[index],
    decoded?.template.spec.volumes[0].emptyDir.sizeLimit,
  ]);
  expect(ours).toEqual(theirs);
});
