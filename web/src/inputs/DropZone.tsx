import { FileDown } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useStore } from "../state/store";
import { takeTransfer } from "./intake";

function isInField(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea"));
}

/** Takes files dropped anywhere, and whatever is pasted outside a text field. */
export function DropZone(): JSX.Element | null {
  const store = useStore();
  const { touched, workspace } = store.work;
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const early = { capture: true, signal: listening.signal };
    const drag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type !== "drop");
      if (event.type === "drop") takeTransfer(store, event.dataTransfer);
      else event.dataTransfer.dropEffect = "copy";
    };
    const paste = (event: ClipboardEvent): void => {
      if (!event.clipboardData || (isInField(event) && event.clipboardData.files.length === 0)) return;
      event.preventDefault();
      takeTransfer(store, event.clipboardData);
    };
    addEventListener("dragover", drag, early);
    addEventListener("drop", drag, early);
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setOver(false), early);
    addEventListener("paste", paste, early);
    return () => listening.abort();
  }, []);
  if (!isOver) return null;
  return (
    <div class="drop-zone empty">
      <FileDown />
      <b>{touched.value || workspace.value?.shared ? "Drop to add to the inputs" : "Drop to link these instead"}</b>
      <p>Binaries, assembly, C arrays, hex dumps, a zip or a folder</p>
    </div>
  );
}
