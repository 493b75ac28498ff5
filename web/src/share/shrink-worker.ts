/** Shrinks a little at a time, so that stopping this worker loses nothing. */
import init, { Shrinking, type ShrinkSize } from "#check";
import { serve } from "../engine/serve";
import { CheckerClient } from "../judge/client";
import { stopsAgain, type Stop } from "../judge/naga";
import { fromProject, toProject, type Snapshot } from "./project";

/** A diagnostic by its code, or a panic or hang in naga. */
export interface Goal {
  message: string;
  code?: string;
  stop?: Stop;
}

export interface Step {
  size: ShrinkSize;
  best: Snapshot;
  isLast: boolean;
}

const SHORTEST_STEP_MS = 100;

export class Service {
  readonly #checker = new CheckerClient();
  #shrinking!: Shrinking;
  #stop?: Stop;

  async start(snapshot: Snapshot, { code, message, stop }: Goal): Promise<ShrinkSize> {
    this.#shrinking = new Shrinking(await toProject(snapshot), code, message);
    this.#stop = stop;
    return this.#shrinking.size();
  }

  /** Goes on until the inputs are smaller, or nothing is left to try. */
  async step(): Promise<Step> {
    const [shrinking, stop] = [this.#shrinking, this.#stop];
    const [before, until] = [shrinking.size().instructions, performance.now() + SHORTEST_STEP_MS];
    let isLast = false;
    while (!isLast && (performance.now() < until || shrinking.size().instructions === before)) {
      isLast = !shrinking.propose();
      const proposal = stop && shrinking.proposal();
      if (!proposal || (await stopsAgain(this.#checker, stop, proposal))) shrinking.accept();
    }
    return { size: shrinking.size(), best: fromProject(shrinking.best()), isLast };
  }
}

void serve(init(), Service);
