// Random releases of a bundle against a naive cluster, with the operator stopped at random steps.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planBundle } from '../../../src/update/index.js';
import {
  annotated,
  claim,
  configMap,
  definition,
  namespace,
  OPTIONS,
  pod,
  printRef,
  widget,
  withMetadata,
} from '../../support/bundle-objects.js';

const KEEP = { 'helm.sh/resource-policy': 'keep' };
const DATA_KINDS = ['Namespace', 'CustomResourceDefinition', 'PersistentVolumeClaim', 'Widget'];

const maybe = (...variants) => fc.constantFrom(undefined, ...variants);
const release = fc
  .tuple(
    maybe(configMap('shop/a'), configMap('shop/a', { data: { a: '1' } })),
    maybe(...['1', '2'].map((a) => configMap('shop/fixed', { immutable: true, data: { a } }))),
    maybe(annotated(configMap('shop/kept'), KEEP)),
    maybe(claim('shop/a', 'fast'), claim('shop/a', 'slow')),
    maybe(pod()),
    maybe(widget()),
    maybe(definition()),
    maybe(namespace()),
  )
  .map((objects) => objects.filter(Boolean))
  .map((objects) => {
    const has = (kind) => objects.some((each) => each.kind === kind);
    const needsNamespace = objects.some(({ metadata }) => metadata.namespace);
    return [...objects, has('Widget') ? definition() : null, needsNamespace ? namespace() : null];
  });

/** Refuses what a server would, and deletes a Namespace's or a definition's objects with it. */
class Cluster {
  readonly objects = new Map<string, any>();
  readonly deleted: any[] = [];
  inventory = [];
  private uids = 0;

  /** Carries out at most `budget` steps of one plan. True if the bundle has settled. */
  pass(desired, allowDataLoss, budget = Number.POSITIVE_INFINITY) {
    const refs = [...desired.filter(Boolean), ...this.inventory];
    const live = refs.map((ref) => this.objects.get(printRef(ref)));
    const options = { ...OPTIONS, allowDataLoss, inventory: this.inventory };
    const plan = planBundle(desired, live, options);
    expect(planBundle(desired.toReversed(), live.toReversed(), options)).toEqual(plan);
    this.inventory = JSON.parse(JSON.stringify(plan.inventory));
    for (const step of plan.steps.slice(0, budget)) this.carryOut(step);
    return plan.steps.every(({ action }) => action === 'blocked');
  }

  private carryOut({ action, ref, object, uid }) {
    const key = printRef(ref);
    if (action === 'delete') {
      expect(this.objects.get(key).metadata.uid).toBe(uid);
      for (const [other, each] of this.objects) {
        const isInside =
          (ref.kind === 'Namespace' && each.metadata.namespace) ||
          (ref.kind === 'CustomResourceDefinition' && each.kind === 'Widget');
        expect(isInside, `${other} is lost with ${key}`).toBeFalsy();
      }
      this.deleted.push(this.objects.get(key));
      this.objects.delete(key);
    } else if (object) {
      expect(this.objects.has(key)).toBe(action === 'update');
      if (object.metadata.namespace) expect(this.objects.has('Namespace/shop')).toBe(true);
      if (object.kind === 'Widget') expect(this.objects.has(printRef(definition()))).toBe(true);
      const status = { conditions: [{ type: 'Established', status: 'True' }] };
      const whole = object.kind === 'CustomResourceDefinition' ? { ...object, status } : object;
      this.objects.set(key, withMetadata(whole, { uid: object.metadata.uid ?? `${this.uids++}` }));
    }
  }
}

test('a bundle settles, loses no data unasked and leaves no orphan, wherever it is stopped', () => {
  const attempts = fc.array(fc.tuple(release, fc.nat(8)), { maxLength: 4 });
  const property = fc.property(attempts, release, fc.subarray(DATA_KINDS), (earlier, last, allowed) => {
    const cluster = new Cluster();
    for (const [desired, budget] of earlier) {
      cluster.pass(desired, allowed, budget);
      cluster.pass(desired, allowed, budget);
      // Dropping a kept object while its Namespace is wanted ends our knowledge of it.
      if (!cluster.inventory.some(({ metadata }) => metadata.name === 'kept'))
        cluster.objects.delete('ConfigMap/kept');
    }
    let passes = 0;
    while (!cluster.pass(last, allowed)) expect(++passes).toBeLessThan(7);

    const lost = cluster.deleted.filter(({ kind }) => DATA_KINDS.includes(kind) && !allowed.includes(kind));
    expect(lost).toEqual([]);
    const known = cluster.inventory.map(printRef);
    expect(
      [...cluster.objects.keys()].filter((key) => !known.includes(key) && key !== 'ConfigMap/kept'),
    ).toEqual([]);
    const wanted = last.filter(Boolean).map(printRef);
    expect([...cluster.objects.keys()]).toEqual(expect.arrayContaining(wanted));
    const left = [...cluster.objects.values()].filter((each) => !wanted.includes(printRef(each)));
    expect(
      left.filter(({ kind, metadata }) => !DATA_KINDS.includes(kind) && metadata.name !== 'kept'),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 120 });
});
