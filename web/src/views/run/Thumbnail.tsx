/** A small picture beside the layout, whenever the link draws one. */
import "./run.css";
import type { JSX } from "preact";
import { useStore } from "../../state/store";
import { classes } from "../../ui/format";
import { useEntries } from "../EntryPicker";
import { useConsent } from "./consent";
import { Picture } from "./Picture";
import { useRun } from "./useRun";

const SIZE = 368;
/** A larger module is not compiled for the graphics card until someone opens the Run view. */
const MAX_BYTES = 100_000;

export default function Thumbnail(): JSX.Element | null {
  const { link, selection } = useStore();
  const { entries, choose } = useEntries();
  const [mayRun] = useConsent();
  const index = entries.findIndex(({ stage }) => stage === "Fragment");
  const isWanted = index >= 0 && mayRun && (link.summary.value?.output?.bytes ?? Infinity) <= MAX_BYTES;
  const { hasGpu, plan, fail } = useRun(isWanted ? index : undefined);
  if (!isWanted || !hasGpu || plan?.kind !== "draw") return null;
  const open = (): void => {
    choose(entries[index]!);
    selection.showView("run");
  };
  return (
    <button class={classes("thumbnail", !link.summary.value?.ok && "stale")} title="Open the Run view" onClick={open}>
      <Picture plan={plan} size={SIZE} onFailure={fail} />
    </button>
  );
}
