import { signal } from "@preact/signals";
import { Shrink } from "lucide-preact";
import type { JSX } from "preact";
import type { Problem } from "#core";
import { lazy } from "../ui/lazy";

const Dialog = lazy(() => import("./ShrinkDialog"));

/** The problem that the inputs are being shrunk towards, while the dialog is open. */
const goal = signal<Problem>();

export function ShrinkButton({ problem }: { problem: Problem }): JSX.Element {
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
  return goal.value ? <Dialog goal={goal.value} onClose={() => (goal.value = undefined)} /> : null;
}
