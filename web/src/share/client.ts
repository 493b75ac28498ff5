import type { Remote } from "comlink";
import { Supervisor } from "../engine/supervisor";
import type { Service } from "./worker";

/** Runs one job in a worker of its own, whose memory goes with it. */
export function inWorker<T>(job: (service: Remote<Service>) => Promise<T>): Promise<T> {
  const worker = new Supervisor<Service>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "share" }),
  );
  return worker.enqueue(() => worker.call(job)).finally(() => worker.stop());
}
