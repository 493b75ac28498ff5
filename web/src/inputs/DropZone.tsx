import { FileDown } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { touched, workspace } from "../state/workspace";
import { takeTransfer } from "./intake";

function isInField(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea"));
}

/** Takes files dropped anywhere, and whatever is pasted outside a text field. */
export function DropZone(): JSX.Element | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const early = { capture: true, signal: listening.signal };
    const onFiles = (act: (transfer: DataTransfer) => void) => (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type !== "drop");
      act(event.dataTransfer);
    };
    const paste = (event: ClipboardEvent): void => {
      if (!event.clipboardData || (isInField(event) && event.clipboardData.files.length === 0)) return;
      event.preventDefault();
      takeTransfer(event.clipboardData);
    };
    addEventListener(
      "dragover",
      onFiles((transfer) => (transfer.dropEffect = "copy")),
      early,
    );
    addEventListener("drop", onFiles(takeTransfer), early);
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
