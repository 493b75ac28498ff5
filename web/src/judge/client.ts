/** Questions to the checking worker, which is first brought to the link that they are about. */
import { transfer, type Remote } from "comlink";
import type { Checker, Checks } from "#check";
import { Supervisor } from "../engine/supervisor";
import type { Input } from "../state/workspace";
import type { Service } from "./worker";

/** A link as the checker takes it. The bytes are kept, since the linker moves on and a checker may be replaced. */
export interface Handover {
  take: () => Promise<Uint8Array<ArrayBuffer>>;
  /** Absent until they are taken, and while the checker has them. */
  bytes?: Uint8Array<ArrayBuffer>;
}

export interface Subject {
  /** The files that took part, in their order. */
  inputs: Input[];
  handover: Handover;
  hasScalarLayout: boolean;
}

export type Question<T> = (checker: Remote<Checker>) => Promise<T>;

export interface Attempt<T> {
  answer?: T;
  /** A panic, or naga's time limit. */
  failure?: string;
  /** What it took, with checking the link again in a new worker, but without loading that worker. */
  seconds: number;
}

/** For reading and checking: far more than the largest input needs. */
const CHECK_SECONDS = 60;

/** A job that is no longer wanted by its turn is skipped. One that cannot check its subject rejects. */
export class CheckerClient {
  /** Known after the first question. */
  nagaSeconds = 0;
  readonly #worker = new Supervisor<Service>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "checker" }),
  );

  check(subject: Subject, isWanted = () => true): Promise<Checks | undefined> {
    return this.#worker.enqueue(async () => (isWanted() ? this.#check(subject) : undefined));
  }

  ask<T>(subject: Subject, question: Question<T>, isWanted = () => true): Promise<Attempt<T> | undefined> {
    const worker = this.#worker;
    return worker.enqueue(async () => {
      if (!isWanted()) return undefined;
      // Also waits for a new worker to load.
      this.nagaSeconds = await worker.call((service) => service.nagaSeconds());
      const started = performance.now();
      if (worker.given !== subject) await this.#check(subject);
      const outcome = await worker
        .call(({ checker }) => question(checker), this.nagaSeconds)
        .then(
          (answer) => ({ answer }),
          (error: Error) => ({ failure: error.message }),
        );
      return { ...outcome, seconds: (performance.now() - started) / 1000 };
    });
  }

  async #check(subject: Subject): Promise<Checks> {
    const { inputs, handover, hasScalarLayout } = subject;
    const bytes = (handover.bytes ??= await handover.take());
    const checked = await this.#worker.callWith(
      inputs,
      (service, sent) => {
        handover.bytes = undefined;
        return service.check(sent, transfer(bytes, [bytes.buffer]), hasScalarLayout);
      },
      { seconds: CHECK_SECONDS },
    );
    handover.bytes = checked.handover;
    this.#worker.given = subject;
    return checked.checks;
  }
}
