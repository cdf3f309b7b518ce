/** Does the work for each item, a few at a time, so that neither we nor the server wait for the other. */
export async function inParallel<T>(items: readonly T[], work: (item: T, index: number) => Promise<unknown>) {
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) await work(item, index);
  };
  await Promise.all(Array.from({ length: 6 }, worker));
}
