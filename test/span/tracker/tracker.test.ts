import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { computeSpans, createSpanTracker } from '../../../src/span/index.js';
import { fixture } from '../../support/fixtures.js';
import { problemsOf } from '../../support/inputs.js';
import { added, deleted, modified, networkPolicy, pod } from '../../support/watch-events.js';

const WEB = 'NetworkPolicy/shop/web';
const webTracker = (options?) =>
  createSpanTracker(
    { pods: [pod('a', 'n1', { app: 'web' })], networkPolicies: [networkPolicy('web', { app: 'web' })] },
    options,
  );
const withUid = (object, uid) => ({ ...object, metadata: { ...object.metadata, uid } });
const where = ({ code, object, path }) => ({ code, object, path });

test.each([...fixture('span/streams.yaml'), ...fixture('span/reports.yaml')])(
  '$name',
  ({ objects, spans, steps }) => {
    const resources = collectResources(objects);
    expect(Object.fromEntries([...computeSpans(resources)].map(([key, span]) => [key, [...span]]))).toEqual(
      spans,
    );
    const tracker = createSpanTracker(resources);
    for (const key of Object.keys(spans)) expect([...tracker.spanOf(key)!]).toEqual(spans[key]);
    for (const { events, changes } of steps) expect(tracker.apply(events)).toEqual(changes);
  },
);

test.each(['policy', 'pod'])(
  'a policy moves to a selector as its first pod appears, the %s first',
  (first) => {
    const events = [modified(networkPolicy('web', { app: 'db' })), added(pod('b', 'n2', { app: 'db' }))];
    if (first === 'pod') events.reverse();
    expect(webTracker().apply(events)).toEqual([{ policy: WEB, added: ['n2'], removed: ['n1'] }]);
  },
);

test("an informer's list, watch and relist", () => {
  const pods = ['cache', 'db', 'queue', 'broker'].map((app) => ({
    metadata: { name: app, labels: { app } },
    spec: { nodeName: `${app}-node` },
  }));
  const tracker = createSpanTracker({ pods });
  const types = { add: 'ADDED', update: 'MODIFIED', delete: 'DELETED' };
  const changes = fixture('clients/informer-events.json').map(({ verb, object }) =>
    tracker.apply([{ type: types[verb], kind: 'NetworkPolicy', object }]),
  );
  const change = (name, added, removed) => [{ policy: `NetworkPolicy/default/${name}`, added, removed }];
  expect(changes).toEqual([
    change('cache', ['cache-node'], []),
    change('db', ['db-node'], []),
    change('queue', ['queue-node'], []),
    [],
    change('cache', [], ['cache-node']),
    change('queue', ['broker-node'], ['queue-node']),
  ]);
});

test("a delete that comes after its successor's add is ignored", () => {
  const tracker = webTracker();
  const web = pod('a', 'n1', { app: 'web' });
  tracker.apply([modified(withUid(web, 'old'))]);
  expect(tracker.apply([added(withUid(web, 'new')), deleted(withUid(web, 'old'))])).toEqual([]);
  expect(tracker.apply([deleted(withUid(web, 'new'))])).toEqual([
    { policy: WEB, added: [], removed: ['n1'] },
  ]);
});

test('bookmarks and other kinds are skipped, and events may come from a generator', () => {
  function* events() {
    yield { type: 'BOOKMARK', object: { metadata: { resourceVersion: '7' } } };
    yield added({ kind: 'Service', metadata: {} });
    yield added({ kind: 'Widget' });
    yield added(pod('b', 'n2', { app: 'web' }));
  }
  expect(webTracker().apply(events())).toEqual([{ policy: WEB, added: ['n2'], removed: [] }]);
});

test('a span is a snapshot, and later edits of an input do not reach the tracker', () => {
  const tracker = webTracker();
  const span = tracker.spanOf(WEB);
  const object = pod('b', 'n2', { app: 'web' });
  tracker.apply([added(object)]);
  object.metadata.labels = { app: 'db' };
  expect(span).toEqual(new Set(['n1']));
  expect(tracker.selectedPods(WEB, 'n2')).toEqual(['Pod/shop/b']);
  expect(tracker.apply([modified(object)])).toEqual([{ policy: WEB, added: [], removed: ['n2'] }]);
});

describe('bad input', () => {
  const badPolicy = networkPolicy('bad', { app: 1.1 });

  test.each([
    {
      event: added(badPolicy),
      code: 'wrong-type',
      object: 'NetworkPolicy/shop/bad',
      path: 'spec.podSelector.matchLabels.app',
    },
    {
      event: added({ ...pod('c', 'n3'), spec: { hostNetwork: 'no' } }),
      code: 'wrong-type',
      object: 'Pod/shop/c',
      path: 'spec.hostNetwork',
    },
    {
      event: added(pod('c', 'n3', { app: 'a b' })),
      code: 'invalid-value',
      object: 'Pod/shop/c',
      path: 'metadata.labels',
    },
    { event: added({ metadata: { name: 'c' } }), code: 'missing-kind', path: 'events[1].object.kind' },
    {
      event: { type: 'ERROR', object: { kind: 'Status', message: 'too old' } },
      code: 'watch-error',
      path: 'events[1]',
    },
    { event: { type: 'add', object: pod('c', 'n3') }, code: 'invalid-value', path: 'events[1].type' },
    { event: null, code: 'required', path: 'events[1]' },
  ])('$code at $path refuses the whole batch', ({ event, code, object, path }) => {
    const tracker = webTracker();
    const good = added(pod('b', 'n2', { app: 'web' }));
    expect(problemsOf(() => tracker.apply([good, event])).map(where)).toEqual([{ code, object, path }]);
    expect(tracker.apply([good])).toEqual([{ policy: WEB, added: ['n2'], removed: [] }]);
  });

  test('under onInvalid a bad policy goes to every node that it may have meant', () => {
    const problems = [];
    const tracker = webTracker({ onInvalid: (problem) => problems.push(problem.object) });
    expect(tracker.apply([added(badPolicy)])).toEqual([
      { policy: 'NetworkPolicy/shop/bad', added: ['n1'], removed: [] },
    ]);
    expect(problems).toEqual(['NetworkPolicy/shop/bad']);
  });

  test('a relist that is no list removes nothing', () => {
    const problems = [];
    const tracker = webTracker({ onInvalid: (problem) => problems.push(problem.message) });
    expect(tracker.replace({ pods: { items: [] } })).toEqual([]);
    expect(problems).toEqual(['expected a list; got an object; pass its .items']);
  });

  test('a subject that the server stores but that has no meaning selects everything, and is no error', () => {
    const subject = { namespaces: { matchExpressions: [{ key: 'a', operator: 'Equals', values: ['b'] }] } };
    const spans = computeSpans({
      pods: [pod('a', 'n1')],
      clusterNetworkPolicies: [{ metadata: { name: 'odd' }, spec: { subject } }],
    });
    expect(spans).toEqual(new Map([['ClusterNetworkPolicy/odd', new Set(['n1'])]]));
  });
});
