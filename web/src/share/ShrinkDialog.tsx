import "./share.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { workspace } from "../state/workspace";
import { plural } from "../ui/format";
import { Prose } from "../ui/ProblemCard";
import type { Goal, Job, Progress } from "./shrink-worker";
import { showSnapshot, takeSnapshot } from "./snapshot";

type State = Omit<Progress, "ended"> & { ended?: Progress["ended"] | "stopped" };

const HEADINGS = { finished: "Shrunk", stopped: "Stopped", failed: "Stopped early" };

function useShrinking(goal: Goal): [State, stop: () => void] {
  const [state, setState] = useState<State>({});
  const worker = useRef<Worker>(undefined);
  const update = (news: State): void => {
    if (news.ended) worker.current!.terminate();
    setState((known) => (known.ended ? known : { ...known, ...news }));
  };
  useLayoutEffect(() => {
    const started = new Worker(new URL("./shrink-worker.ts", import.meta.url), { type: "module", name: "shrink" });
    started.addEventListener("message", ({ data }: MessageEvent<Progress>) => update(data));
    started.addEventListener("error", () => update({ ended: "failed", reason: "it could not be fetched" }));
    started.postMessage({ snapshot: takeSnapshot(), goal } satisfies Job, []);
    worker.current = started;
    return () => started.terminate();
  }, []);
  return [state, () => update({ ended: "stopped" })];
}

export default function ShrinkDialog({ goal, onClose }: { goal: Goal; onClose: () => void }): JSX.Element {
  const [{ before, size, best, ended, reason }, stop] = useShrinking(goal);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const close = (): void => dialog.current!.close();
  const open = (): void => {
    showSnapshot("Shrunk", best!, workspace.value!.shared);
    close();
  };
  // On a scale of ratios, since the first cuts take nearly everything and the last take as long.
  const done = before && size && 1 - Math.log1p(size.instructions) / Math.log1p(before.instructions || 1);
  return (
    <dialog ref={dialog} class="shrink" aria-labelledby="shrink-title" onClose={onClose}>
      <h2 id="shrink-title" aria-live="polite">
        {ended ? HEADINGS[ended] : "Shrinking…"}
      </h2>
      <p class="muted">
        Keeping: <Prose text={goal.message} />
      </p>
      {before && size && (
        <p>
          <b class="figures">{plural(size.instructions, "instruction")}</b> in {plural(size.objects, "object")}{" "}
          <span class="muted shrink-before">
            from {plural(before.instructions, "instruction")} in {plural(before.objects, "object")}
          </span>
        </p>
      )}
      {!ended && <progress aria-label="Shrinking" {...(done ? { value: done } : {})} />}
      {reason && <p class="bad">Shrinking could not go on: {reason}.</p>}
      <div class="shrink-actions">
        <button class="button outlined" onClick={close}>
          {ended ? "Close" : "Cancel"}
        </button>
        <button class="button primary" disabled={!!ended && !best} onClick={ended ? open : stop}>
          {ended ? "Open the result" : "Stop here"}
        </button>
      </div>
    </dialog>
  );
}
