/** A small picture beside the layout, whenever the link draws one. */
import "./run.css";
import type { JSX } from "preact";
import { summary } from "../../engine/client";
import { lastLinked } from "../../judge/verdicts";
import { showView } from "../../state/selection";
import { classes } from "../../ui/format";
import { chooseEntry } from "../EntryPicker";
import { mayRun } from "./consent";
import { Picture } from "./Picture";
import { useRun } from "./useRun";

const SIZE = 368;
/** A larger module is not compiled for the graphics card until someone opens the Run view. */
const MAX_BYTES = 100_000;

export default function Thumbnail(): JSX.Element | null {
  const entries = lastLinked.value?.checks.entry_points ?? [];
  const index = entries.findIndex(({ stage }) => stage === "Fragment");
  const isWanted = index >= 0 && mayRun.value && (summary.value?.output?.bytes ?? Infinity) <= MAX_BYTES;
  const { hasGpu, plan, fail } = useRun(isWanted ? index : undefined);
  if (!isWanted || !hasGpu || plan?.kind !== "draw") return null;
  const open = (): void => {
    chooseEntry(entries[index]!);
    showView("run");
  };
  return (
    <button class={classes("thumbnail", !summary.value?.ok && "stale")} title="Open the Run view" onClick={open}>
      <Picture plan={plan} size={SIZE} onFailure={fail} />
    </button>
  );
}
