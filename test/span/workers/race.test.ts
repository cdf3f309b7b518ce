import { describe, expect, test } from 'vitest';
import { appliedToGroupSpan, createNotifier, groupsOfPolicy, uniteSpans } from '../../../src/span/index.js';
import { networkPolicy, pod } from '../../support/watch-events.js';

const groupsOf = (app) => groupsOfPolicy(networkPolicy('p', { app })).appliedToGroups;
const [OLD] = groupsOf('old');
const [NEW] = groupsOf('new');
const pods = [pod('a', 'n1', { app: 'old' }), pod('b', 'n2', { app: 'new' })];

/**
 * Policy `p` comes to use the group NEW just as that group gets its first pod. Each `yield` is a point at
 * which the other worker may run; `choose` picks who does. Gives each sync's commits.
 */
function run({ isNew, withNotifier }, choose: (count: number) => number) {
  const notifier = createNotifier();
  const spansByGroup = new Map([
    [OLD.name, new Set(['n1'])],
    [NEW.name, new Set<string>()],
  ]);
  let stored = isNew ? undefined : { groups: [OLD.name] };
  let queued = true;
  const requeue = () => {
    queued = true;
  };
  if (stored && withNotifier) notifier.subscribe(OLD.name, 'p', requeue);
  const commitsBySync: string[][][] = [];

  function* syncPolicy() {
    const commits: string[][] = [];
    commitsBySync.push(commits);
    const groups = [NEW.name];
    const unused = stored?.groups.filter((name) => !groups.includes(name)) ?? [];
    if (withNotifier) for (const name of groups) notifier.subscribe(name, 'p', requeue);
    yield;
    const span = uniteSpans(groups.map((name) => spansByGroup.get(name)!));
    yield;
    stored = { groups };
    commits.push([...span]);
    yield;
    for (const name of unused) notifier.unsubscribe(name, 'p');
  }

  function* syncGroup() {
    const span = appliedToGroupSpan(NEW, { pods });
    yield;
    spansByGroup.set(NEW.name, span);
    yield;
    if (withNotifier) notifier.notify(NEW.name);
    else if (stored?.groups.includes(NEW.name)) requeue();
  }

  const workers = new Map([['group', syncGroup()]]);
  while (queued || workers.size > 0) {
    // A work queue never hands one key to two workers.
    if (queued && !workers.has('policy')) {
      queued = false;
      workers.set('policy', syncPolicy());
    }
    const name = [...workers.keys()][choose(workers.size)];
    if (workers.get(name)!.next().done) workers.delete(name);
  }
  return commitsBySync;
}

/** Replays `run` once for each sequence of choices that starts with `prefix`. */
function everyInterleaving(scenario, prefix: number[] = []): string[][][][] {
  const counts: number[] = [];
  const result = run(scenario, (count) => prefix[counts.push(count) - 1] ?? 0);
  if (counts.length === prefix.length) return [result];
  return Array.from({ length: counts[prefix.length] }, (_, choice) =>
    everyInterleaving(scenario, [...prefix, choice]),
  ).flat();
}

const isStale = (commitsBySync) => commitsBySync.flat().at(-1).join() !== 'n2';

describe.each([
  { policy: 'a new policy', isNew: true },
  { policy: 'a policy that changes group', isNew: false },
])('$policy', ({ isNew }) => {
  test('ends stale in some interleavings without the notifier', () => {
    const runs = everyInterleaving({ isNew, withNotifier: false });
    // Four steps among three make 35 orders. It is stale when store and look-up both fall between read and commit.
    expect([runs.length, runs.filter(isStale).length]).toEqual([35, 3]);
  });

  test('ends right in every one with it, and no sync commits twice', () => {
    const runs = everyInterleaving({ isNew, withNotifier: true });
    expect([runs.length, runs.filter(isStale).length]).toEqual([35, 0]);
    expect(new Set(runs.flat().map((commits) => commits.length))).toEqual(new Set([1]));
    // The old group's nodes never reappear, and a right span is never followed by a stale one.
    expect(new Set(runs.map((syncs) => JSON.stringify(syncs.flat())))).toEqual(
      new Set(['[["n2"]]', '[["n2"],["n2"]]', '[[],["n2"]]']),
    );
  });
});
