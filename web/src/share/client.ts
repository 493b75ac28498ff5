import { wrap, type Remote } from "comlink";
import type { Service } from "./worker";

/** Runs one job in a worker of its own, whose memory goes with it. */
export async function inWorker<T>(job: (service: Remote<Service>) => Promise<T>): Promise<T> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "share" });
  const unloaded = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("a part of the page could not be fetched")));
  });
  try {
    return await Promise.race([job(wrap<Service>(worker)), unloaded]);
  } finally {
    worker.terminate();
  }
}
