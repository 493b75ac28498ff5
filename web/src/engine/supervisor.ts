/** Runs one of the page's workers: starts it, lets jobs take turns, and stops it after a crash or at a time limit. */
import { wrap, type Remote } from "comlink";
import type { Input } from "../state/workspace";
import { BLOBS_PER_MESSAGE, inBatches } from "./batches";
import type { Greeting, Holder, Sent } from "./serve";

/** Thrown to callers whose worker was stopped, where that is no news to the visitor. */
export class Interrupted extends Error {
  override message = "its worker was stopped";
}

export type Report = (done: number, total: number) => void;

interface Policy {
  /** Whether an error of a call leaves the worker unfit. By default every one does. */
  isFatal?: (error: Error) => boolean;
  /** Deals with a crash in the place of the callers, who are only interrupted. */
  onCrash?: (reason: string) => void;
}

/** A worker that keeps to a time limit by itself needs a moment more to say so. */
const GRACE_MS = 100;

export class Supervisor<Service> {
  /** The worker's handle for each input that it holds. */
  held = new WeakMap<Input, number>();
  /** What else it was last given, such as a text or a link. A new worker has nothing. */
  given?: object;

  #running?: { worker: Worker; service: Remote<Service>; ready: Promise<void> };
  #queue: Promise<unknown> = Promise.resolve();
  readonly #waiting = new Map<Promise<unknown>, (error: Error) => void>();

  constructor(
    private readonly create: () => Worker,
    private readonly policy: Policy = {},
  ) {}

  start(): void {
    if (this.#running) return;
    const worker = this.create();
    const { promise: ready, resolve } = Promise.withResolvers<void>();
    const greet = ({ data: { failure, lock } }: MessageEvent<Greeting>): void => {
      if (failure !== undefined) return this.#crash(worker, failure);
      // A worker that just ends raises no event, but its lock comes free.
      if (lock) void navigator.locks.request(lock, () => this.#crash(worker, "it ended"));
      resolve();
    };
    worker.addEventListener("message", greet, { once: true });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#crash(worker, event.message || "a part of the page could not be fetched");
    });
    this.#running = { worker, service: wrap<Service>(worker), ready };
    this.held = new WeakMap();
    this.given = undefined;
  }

  /** A worker is replaced only between jobs, so all calls of one job reach the same. */
  enqueue<T>(job: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(() => this.start()).then(job);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The time that the worker takes to load does not count towards `seconds`. */
  call<T>(request: (service: Remote<Service>) => Promise<T>, seconds?: number): Promise<T> {
    if (!this.#running) return Promise.reject(new Interrupted());
    const { worker, service, ready } = this.#running;
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const send = (): Promise<T> => {
      if (seconds)
        timer = setTimeout(() => this.#crash(worker, `it did not finish in ${seconds} s`), seconds * 1000 + GRACE_MS);
      return request(service);
    };
    const fail = (error: Error): void =>
      (this.policy.isFatal?.(error) ?? true) ? this.#crash(worker, error.message) : reject(error);
    ready.then(send).then(resolve, fail);
    this.#waiting.set(promise, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(promise);
    });
  }

  /** A call about `inputs`, which answers with their handles too. After it the worker holds no others. */
  async callWith<T>(
    inputs: Input[],
    request: (service: Remote<Service>, sent: Sent[]) => Promise<[answer: T, handles: number[]]>,
    { seconds, report }: { seconds?: number; report?: Report },
  ): Promise<T> {
    // The last batch goes with the call itself, so that a key press takes one round trip.
    const early = inputs.filter((input) => !this.held.has(input)).slice(0, -BLOBS_PER_MESSAGE);
    const loaded = await inBatches(early, (some, start) => {
      report?.(start, early.length);
      return this.call((service) => (service as Remote<Service> & Remote<Holder>).load(some), seconds);
    });
    early.forEach((input, index) => this.held.set(input, loaded[index]!));
    const sent = inputs.map((input) => this.held.get(input) ?? input);
    const [answer, handles] = await this.call((service) => request(service, sent), seconds);
    this.held = new WeakMap(inputs.map((input, index) => [input, handles[index]!]));
    return answer;
  }

  /** Resolves when the calls made so far, and those that their answers lead to, are answered. */
  async idle(): Promise<void> {
    do {
      await Promise.allSettled(this.#waiting.keys());
      await new Promise((resume) => setTimeout(resume));
    } while (this.#waiting.size > 0);
  }

  stop(error: Error = new Interrupted()): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting.values()) reject(error);
  }

  #crash(worker: Worker, reason: string): void {
    if (worker !== this.#running?.worker) return;
    this.stop(this.policy.onCrash ? new Interrupted() : new Error(reason));
    this.policy.onCrash?.(reason);
  }
}
