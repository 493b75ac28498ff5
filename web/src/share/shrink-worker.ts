/** Shrinks until it is done or terminated. Every smaller result is posted, so stopping it loses nothing. */
import init, { Shrinking, type ShrinkSize } from "#check";
import { stopsAgain, type Stop } from "../judge/stops";
import { fromProject, toProject, type Snapshot } from "./project";

/** A diagnostic by its code, or a panic or hang in naga. */
export interface Goal {
  message: string;
  code?: string;
  stop?: Stop;
}

export interface Job {
  snapshot: Snapshot;
  goal: Goal;
}

export interface Progress {
  before?: ShrinkSize;
  size?: ShrinkSize;
  best?: Snapshot;
  /** Present in the last message. */
  ended?: "finished" | "failed";
  reason?: string;
}

const POST_EVERY_MS = 100;

function post(progress: Progress): void {
  self.postMessage(progress, {});
}

async function shrink({ snapshot, goal: { code, message, stop } }: Job): Promise<void> {
  await init();
  const shrinking = new Shrinking(await toProject(snapshot), code, message);
  let size = shrinking.size();
  post({ before: size, size });
  for (let more = true; more;) {
    const until = performance.now() + POST_EVERY_MS;
    while (more && performance.now() < until) {
      more = shrinking.propose();
      const proposal = stop && shrinking.proposal();
      if (!proposal || (await stopsAgain(stop, fromProject(proposal)))) shrinking.accept();
    }
    if (more && shrinking.size().instructions === size.instructions) continue;
    size = shrinking.size();
    post({ size, best: fromProject(shrinking.best()) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Job>) =>
  shrink(data).then(
    () => post({ ended: "finished" }),
    (error: Error) => post({ ended: "failed", reason: error.message }),
  ),
);
