import "./share.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ShrinkSize } from "#check";
import { Supervisor } from "../engine/supervisor";
import { useStore } from "../state/store";
import { plural } from "../ui/format";
import { Prose } from "../ui/Prose";
import type { Goal, Service, Step } from "./shrink-worker";
import { showSnapshot, takeSnapshot } from "./snapshot";

interface State extends Partial<Step> {
  before?: ShrinkSize;
  ended?: keyof typeof HEADINGS;
  reason?: string;
}

const HEADINGS = { finished: "Shrunk", stopped: "Stopped", failed: "Stopped early" };

function newWorker(): Worker {
  return new Worker(new URL("./shrink-worker.ts", import.meta.url), { type: "module", name: "shrink" });
}

function useShrinking(goal: Goal): [State, stop: () => void] {
  const store = useStore();
  const [state, setState] = useState<State>({});
  const [worker] = useState(() => new Supervisor<Service>(newWorker));
  const update = (news: State): void => {
    if (news.ended) worker.stop();
    setState((known) => (known.ended ? known : { ...known, ...news }));
  };
  const shrink = async (): Promise<void> => {
    const before = await worker.call((service) => service.start(takeSnapshot(store), goal));
    update({ before, size: before });
    for (;;) {
      const step = await worker.call((service) => service.step());
      if (step.isLast) return update({ ...step, ended: "finished" });
      update(step);
    }
  };
  useLayoutEffect(() => {
    worker.start();
    shrink().catch((error: Error) => update({ ended: "failed", reason: error.message }));
    return () => worker.stop();
  }, []);
  return [state, () => update({ ended: "stopped" })];
}

export default function ShrinkDialog({ goal, onClose }: { goal: Goal; onClose: () => void }): JSX.Element {
  const store = useStore();
  const [{ before, size, best, ended, reason }, stop] = useShrinking(goal);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const close = (): void => dialog.current!.close();
  const open = (): void => {
    showSnapshot(store, "Shrunk", best!, store.work.workspace.value!.shared);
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
