/** The line to one worker. */
import { proxy, wrap, type Remote } from "comlink";
import type { Input } from "../state/workspace";
import type { Report, Service } from "./worker";

/** Thrown to callers whose worker was stopped before it answered. */
export class Interrupted extends Error {}

/** Errors after which the WebAssembly instance cannot be trusted: a trap, or no memory or stack left. */
const FATAL = ["RuntimeError", "RangeError", "InternalError", "CompileError"];

export class Connection {
  /** The worker's handle for each input that it holds. */
  held = new WeakMap<Input, number>();
  closed = false;
  onProgress: Report = () => {};
  readonly report = proxy<Report>((done, total) => this.onProgress(done, total));

  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "linker" });
  readonly #service = wrap<Service>(this.#worker);
  readonly #waiting = new Map<Promise<unknown>, (error: Error) => void>();
  readonly #onCrash: (reason: string) => void;

  constructor(onCrash: (reason: string) => void) {
    this.#onCrash = (reason) => !this.closed && onCrash(reason);
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#onCrash(event.message || "it could not be loaded");
    });
    // A worker that just ends raises no event, but its lock comes free.
    if ("locks" in navigator) {
      const name = crypto.randomUUID();
      void this.#service.hold(name).then(() => navigator.locks.request(name, () => this.#onCrash("it ended")));
    }
  }

  call<T>(request: (service: Remote<Service>) => Promise<T>): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    if (this.closed) return Promise.reject(new Interrupted());
    this.#waiting.set(promise, reject);
    request(this.#service)
      .then(resolve, (error: Error) => (FATAL.includes(error.name) ? this.#onCrash(error.message) : reject(error)))
      .finally(() => this.#waiting.delete(promise));
    return promise;
  }

  /** Resolves when the calls made so far, and those that their answers lead to, are answered. */
  async idle(): Promise<void> {
    do {
      await Promise.allSettled(this.#waiting.keys());
      await new Promise((resume) => setTimeout(resume));
    } while (this.#waiting.size > 0 && !this.closed);
  }

  close(): void {
    this.closed = true;
    this.#worker.terminate();
    this.#waiting.forEach((reject) => reject(new Interrupted()));
  }
}
