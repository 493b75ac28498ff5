import { signal } from "@preact/signals";
import { Shrink } from "lucide-preact";
import type { JSX } from "preact";
import { usePart } from "../state/store";
import { lazy } from "../ui/lazy";
import type { Goal } from "./shrink-worker";

const Dialog = lazy(() => import("./ShrinkDialog"));

/** The problem that the inputs are being shrunk towards, while the dialog is open. */
const goalPart = () => signal<Goal>();

export function ShrinkButton({ problem }: { problem: Goal }): JSX.Element {
  const goal = usePart(goalPart);
  return (
    <button
      class="button problem-shrink"
      title="Find the smallest inputs that still give this"
      onClick={() => (goal.value = problem)}
    >
      <Shrink />
      Shrink
    </button>
  );
}

/** Stands apart from the buttons, which come and go with their problems. */
export function ShrinkHost(): JSX.Element | null {
  const goal = usePart(goalPart);
  return goal.value ? <Dialog goal={goal.value} onClose={() => (goal.value = undefined)} /> : null;
}
