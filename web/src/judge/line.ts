/** The line to the checking worker, which is replaced after a crash or at the time limit. */
import { wrap, type Remote } from "comlink";
import type { Checks } from "#check";
import { inBatches } from "../engine/batches";
import type { Input } from "../state/workspace";
import type { Service } from "./worker";

/** The inputs and options of one link. */
export interface Subject {
  inputs: Input[];
  flags: string[];
  hasScalarLayout: boolean;
}

/** For loading, linking and checking: far more than the largest input needs. */
const CHECK_SECONDS = 60;

class Line {
  held = new WeakMap<Input, number>();
  checked?: { subject: Subject; checks: Checks };
  nagaSeconds = 0;
  readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "checker" });
  readonly service = wrap<Service>(this.worker);
}

let line: Line | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function within<T>(seconds: number, { worker }: Line, answer: Promise<T>): Promise<T> {
  const { promise: failure, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`it did not finish in ${seconds} s`)), seconds * 1000);
  worker.onerror = (event) => {
    event.preventDefault();
    reject(new Error(event.message || "its worker could not be loaded"));
  };
  try {
    return await Promise.race([answer, failure]);
  } catch (error) {
    worker.terminate();
    line = undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** A worker that has linked and checked `subject`. */
async function lineFor(subject: Subject): Promise<[Line, Checks]> {
  const current = (line ??= new Line());
  if (current.checked?.subject !== subject) {
    current.nagaSeconds ||= await within(CHECK_SECONDS, current, current.service.nagaSeconds());
    const fresh = subject.inputs.filter((input) => !current.held.has(input));
    const loaded = await within(
      CHECK_SECONDS,
      current,
      inBatches(fresh, (some) => current.service.load(some)),
    );
    fresh.forEach((input, index) => current.held.set(input, loaded[index]!));
    const handles = subject.inputs.map((input) => current.held.get(input)!);
    const checks = await within(
      CHECK_SECONDS,
      current,
      current.service.check(handles, subject.flags, subject.hasScalarLayout),
    );
    // The worker has now forgotten every other input.
    current.held = new WeakMap(subject.inputs.map((input, index) => [input, handles[index]!]));
    current.checked = { subject, checks };
  }
  return [current, current.checked.checks];
}

/** One job at a time, so that a time limit counts only its own. A job that is no longer wanted is skipped. */
function enqueue<T>(isWanted: () => boolean, job: () => Promise<T>): Promise<T | undefined> {
  const done = queue.then(() => (isWanted() ? job() : undefined));
  queue = done.catch(() => {});
  return done;
}

export function check(subject: Subject, isWanted: () => boolean): Promise<Checks | undefined> {
  return enqueue(isWanted, async () => (await lineFor(subject))[1]);
}

/** Rejects with the reason after a panic, or at naga's time limit. */
export function ask<T>(
  subject: Subject,
  isWanted: () => boolean,
  question: (service: Remote<Service>) => Promise<T>,
): Promise<T | undefined> {
  return enqueue(isWanted, async () => {
    const [current] = await lineFor(subject);
    return within(current.nagaSeconds, current, question(current.service));
  });
}
