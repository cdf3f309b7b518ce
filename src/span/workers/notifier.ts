import { getOrCreate } from '../../internal/data/collections.js';
import { badArgument } from '../../internal/read/arguments.js';

/** Tells subscribers that a resource has changed. Resources and subscribers are compared as a Map's keys are. */
export interface Notifier<Resource = string, Subscriber = string> {
  /** Starts calling `callback` for a resource. Subscribing twice keeps the first callback. */
  subscribe(resource: Resource, subscriber: Subscriber, callback: () => void): void;
  /** Stops the calls at once, even in the middle of `notify`. An unknown subscriber is ignored. */
  unsubscribe(resource: Resource, subscriber: Subscriber): void;
  /**
   * Calls the current subscribers, oldest first. If a callback throws, the others still run, and the
   * error is thrown afterwards; several come as an `AggregateError`.
   */
  notify(resource: Resource): void;
}

/**
 * Makes a notifier, for controllers that run workers of their own. No update is lost if both sides keep
 * this order: a reader subscribes, reads, commits, then unsubscribes from what it no longer uses; a writer
 * stores first and notifies second.
 */
export function createNotifier<Resource = string, Subscriber = string>(): Notifier<Resource, Subscriber> {
  // Each subscription is an object of its own, so `notify` can tell if it was cancelled and made again.
  const byResource = new Map<Resource, Map<Subscriber, { readonly callback: () => void }>>();
  return {
    subscribe(resource, subscriber, callback) {
      if (typeof callback !== 'function') throw badArgument('callback', 'a function', callback);
      const subscriptions = getOrCreate(byResource, resource, () => new Map());
      if (!subscriptions.has(subscriber)) subscriptions.set(subscriber, { callback });
    },
    unsubscribe(resource, subscriber) {
      const subscriptions = byResource.get(resource);
      if (subscriptions?.delete(subscriber) && subscriptions.size === 0) byResource.delete(resource);
    },
    notify(resource) {
      const errors: unknown[] = [];
      for (const [subscriber, subscription] of [...(byResource.get(resource) ?? [])]) {
        if (byResource.get(resource)?.get(subscriber) !== subscription) continue;
        const { callback } = subscription;
        try {
          callback();
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length > 1) throw new AggregateError(errors, `${errors.length} callbacks threw`);
      if (errors.length > 0) throw errors[0];
    },
  };
}
