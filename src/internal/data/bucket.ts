/** A set of items, in no defined order. It is an array while small, since that takes less memory than a Set. */
export type Bucket<T> = T[] | Set<T>;

const LONGEST_ARRAY = 32;

/** Adds an item that is not there yet. Store the result, since a full array is replaced by a Set. */
export function addTo<T>(bucket: Bucket<T> | undefined, item: T): Bucket<T> {
  if (bucket === undefined) return [item];
  if (!Array.isArray(bucket)) return bucket.add(item);
  if (bucket.length >= LONGEST_ARRAY) return new Set(bucket).add(item);
  bucket.push(item);
  return bucket;
}

/** Removes an item, and says whether it was there. */
export function removeFrom<T>(bucket: Bucket<T>, item: T): boolean {
  if (!Array.isArray(bucket)) return bucket.delete(item);
  const index = bucket.indexOf(item);
  if (index < 0) return false;
  const last = bucket.pop() as T;
  if (index < bucket.length) bucket[index] = last;
  return true;
}

export function sizeOf<T>(bucket: Bucket<T> | undefined): number {
  if (bucket === undefined) return 0;
  return Array.isArray(bucket) ? bucket.length : bucket.size;
}

/** Adds an item to the bucket under a key. */
export function addUnder<K, T>(buckets: Map<K, Bucket<T>>, key: K, item: T): void {
  const bucket = buckets.get(key);
  const grown = addTo(bucket, item);
  if (grown !== bucket) buckets.set(key, grown);
}

/** Removes an item from the bucket under a key, and deletes the bucket once it is empty. */
export function removeUnder<K, T>(buckets: Map<K, Bucket<T>>, key: K, item: T): boolean {
  const bucket = buckets.get(key);
  if (bucket === undefined || !removeFrom(bucket, item)) return false;
  if (sizeOf(bucket) === 0) buckets.delete(key);
  return true;
}
