/** The side of a worker that faces its `Supervisor`. */
import { expose } from "comlink";
import type { NewInput } from "../state/workspace";

/** A worker's first message. */
export interface Greeting {
  /** Why its module did not load. */
  failure?: string;
  /** The name of a lock that lasts as long as the worker. */
  lock?: string;
}

/** An input by the handle that this worker gave it, or whole. */
export type Sent = number | NewInput;

/** A service that keeps inputs from one call to the next. */
export interface Holder {
  /** Gives a handle for each. */
  load(inputs: Sent[]): Promise<number[]>;
}

/** Only secure sites have locks, and a browser may refuse them. */
function holdLock(): Promise<string | undefined> {
  return new Promise((held) => {
    if (!("locks" in navigator)) return held(undefined);
    const name = crypto.randomUUID();
    navigator.locks.request(name, () => new Promise(() => held(name))).catch(() => held(undefined));
  });
}

/** Answers with the methods of a `Service`, once its WebAssembly module is `loaded`. */
export async function serve(loaded: Promise<unknown>, Service: new () => object): Promise<void> {
  const greeting: Greeting = {};
  try {
    [greeting.lock] = await Promise.all([holdLock(), loaded]);
    expose(new Service());
  } catch (error) {
    greeting.failure = (error as Error).message;
  }
  self.postMessage(greeting, {});
}

export async function bytesOf(content: string | Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await new Response(content).arrayBuffer());
}
