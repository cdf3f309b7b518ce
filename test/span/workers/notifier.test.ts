import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { createNotifier } from '../../../src/span/index.js';

function setUp() {
  const notifier = createNotifier();
  const calls: string[] = [];
  const listen = (name: string, then = () => {}) =>
    notifier.subscribe('group', name, () => {
      calls.push(name);
      then();
    });
  return { notifier, calls, listen };
}

test('subscribing twice keeps the first callback, and unknown subscribers are ignored', () => {
  const { notifier, calls, listen } = setUp();
  listen('a');
  listen('a', () => calls.push('second'));
  notifier.unsubscribe('group', 'stranger');
  notifier.unsubscribe('other', 'a');
  notifier.notify('other');
  notifier.notify('group');
  expect(calls).toEqual(['a']);
});

test('during notify, an unsubscribe holds at once and a subscribe from the next time', () => {
  const { notifier, calls, listen } = setUp();
  listen('a', () => {
    notifier.unsubscribe('group', 'a');
    notifier.unsubscribe('group', 'b');
    listen('c');
  });
  listen('b');
  notifier.notify('group');
  expect(calls).toEqual(['a']);
  notifier.notify('group');
  expect(calls).toEqual(['a', 'c']);
});

test('a callback that subscribes itself anew runs once', () => {
  const { notifier, calls, listen } = setUp();
  const again = () => {
    notifier.unsubscribe('group', 'a');
    listen('a', again);
  };
  listen('a', again);
  notifier.notify('group');
  expect(calls).toEqual(['a']);
});

test('a callback that throws does not stop the others, and its error is rethrown', () => {
  const { notifier, calls, listen } = setUp();
  const errors = [new Error('first'), new Error('second')];
  const fail = (error) => () => {
    throw error;
  };
  listen('a', fail(errors[0]));
  listen('b');
  expect(() => notifier.notify('group')).toThrow(errors[0]);
  listen('c', fail(errors[1]));
  expect(() => notifier.notify('group')).toThrow(expect.objectContaining({ errors }));
  expect(calls).toEqual(['a', 'b', 'a', 'b', 'c']);
});

test('nothing is kept after the last unsubscribe', async () => {
  setFlagsFromString('--expose-gc');
  const notifier = createNotifier<object, string>();
  const [left, kept] = ['left', 'kept'].map((name) => {
    const resource = {};
    notifier.subscribe(resource, name, () => {});
    notifier.unsubscribe(resource, 'left');
    return new WeakRef(resource);
  });
  await sleep(0);
  runInNewContext('gc')();
  expect([left.deref(), kept.deref()]).toEqual([undefined, {}]);
  notifier.notify({});
});
