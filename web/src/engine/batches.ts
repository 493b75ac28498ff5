/** Each Blob in a message costs the main thread about 0.1 ms, so thousands must not cross in one task. */
export const BLOBS_PER_MESSAGE = 128;

/** Hands `items` to `send` a few at a time, and joins the answers. `start` is the index of the first of `some`. */
export async function inBatches<T, R>(
  items: T[],
  send: (some: T[], start: number) => Promise<R[]>,
  size = BLOBS_PER_MESSAGE,
): Promise<R[]> {
  const answers: R[][] = [];
  for (let start = 0; start < items.length; start += size)
    answers.push(await send(items.slice(start, start + size), start));
  return answers.flat();
}
