// Streams of events for the span benchmarks. Each leaves the cluster as it found it.
import { networkPolicy, pod } from './clusters.js';
import { seededRandom } from './measure.js';

const event = (type, object) => ({ type, object });
const relabelled = (object, labels) => ({ ...object, metadata: { ...object.metadata, labels } });

/** Adds pods like random ones, gives them the labels of others in their namespace, and deletes them. */
function podEvents(count, { pods }, pick) {
  const labelsByNamespace = new Map();
  for (const { metadata } of pods) {
    if (!labelsByNamespace.has(metadata.namespace)) labelsByNamespace.set(metadata.namespace, []);
    labelsByNamespace.get(metadata.namespace).push(metadata.labels);
  }
  const ownName = (labels, name) => ('pod-name' in labels ? { ...labels, 'pod-name': name } : labels);
  const events = [];
  // In waves, so that the cluster keeps its size.
  for (let first = 0; first < count; first += 100) {
    const added = Array.from({ length: Math.min(100, count) }, (_, index) => {
      const { namespace, labels } = pick(pods).metadata;
      const name = `extra-${first + index}`;
      return pod(namespace, name, ownName(labels, name), pick(pods).spec.nodeName);
    });
    const edited = added.map((object) => {
      const { namespace, name } = object.metadata;
      return relabelled(object, { ...ownName(pick(labelsByNamespace.get(namespace)), name), edited: 'yes' });
    });
    events.push(...added.map((object) => event('ADDED', object)));
    events.push(...edited.map((object) => event('MODIFIED', object)));
    events.push(...edited.map((object) => event('DELETED', object)));
  }
  return events;
}

const STREAMS = {
  pod: (resources, pick) => podEvents(20_000, resources, pick),
  peer: (resources, pick) => podEvents(20, resources, pick),
  status: ({ pods }, pick) =>
    Array.from({ length: 60_000 }, () => {
      const object = pick(pods);
      return event('MODIFIED', {
        ...object,
        status: { ...object.status, conditions: [{ type: 'Ready', status: 'True' }] },
      });
    }),
  policy: ({ pods }, pick) =>
    Array.from({ length: 10_000 }, (_, index) => {
      const { namespace, labels } = pick(pods).metadata;
      const object = networkPolicy(namespace, `extra-${index}`, {
        matchLabels: labels.app ? { app: labels.app } : { service: labels.service },
        matchExpressions: [{ key: 'track', operator: 'NotIn', values: [`track-${index}`] }],
      });
      return [event('ADDED', object), event('DELETED', object)];
    }).flat(),
  namespace: ({ namespaces }, pick) =>
    Array.from({ length: 1000 }, () => {
      const object = pick(namespaces);
      return [
        event('MODIFIED', relabelled(object, pick(namespaces).metadata.labels)),
        event('MODIFIED', object),
      ];
    }).flat(),
};

export function eventsFor(kind, resources) {
  const random = seededRandom(2);
  return STREAMS[kind](resources, (list) => list[random(list.length)]);
}
