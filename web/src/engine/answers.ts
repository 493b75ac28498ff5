/** A question that can ask whether its answer is still of use. Undefined if there is nothing to ask. */
export type Asking<T> = (isWanted: () => boolean) => Promise<T> | undefined;

/** Hands on the answer or the error, unless the returned function was called first. */
export function whenAnswered<T>(ask: Asking<T>, use: (answer: T) => void, fail: (error: Error) => void): () => void {
  let isWanted = true;
  ask(() => isWanted)?.then(
    (answer) => isWanted && use(answer),
    (error: Error) => isWanted && fail(error),
  );
  return () => void (isWanted = false);
}
