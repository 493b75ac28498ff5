import { FolderClock, Trash } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { newObject } from "../inputs/intake";
import type { Draft } from "../state/drafts";
import { useStore } from "../state/store";
import { IconButton, Popover } from "../ui/controls";
import { plural } from "../ui/format";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const NAMES_SHOWN = 4;

export function DraftsMenu(): JSX.Element {
  return (
    <Popover title="Drafts" icon={FolderClock} width={340}>
      <Drafts />
    </Popover>
  );
}

function titleOf({ title, inputs }: Draft): string {
  const names = inputs.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return title ?? (names.join(", ") || "Empty");
}

function Drafts(): JSX.Element {
  const store = useStore();
  const { work, drafts, autosave, notices } = store;
  const [listed, setListed] = useState<Draft[]>([]);
  const refresh = (): void => void drafts.list().then(setListed, notices.report);
  useEffect(refresh, []);
  const startEmpty = (): void => {
    work.openScratch(undefined, { inputs: [] });
    newObject(store);
  };
  return (
    <>
      <button class="menu-item" data-closes onClick={startEmpty}>
        New draft
        <small>Whatever you change is kept here, in this browser.</small>
      </button>
      {listed.map((draft) => {
        const isOpen = draft.id === autosave.draftIdOf(work.workspace.value);
        const title = titleOf(draft);
        const open = (): void => void autosave.openDraft(draft.id).catch(notices.report);
        const remove = (): void => {
          if (confirm(`Delete the draft “${title}” for good?`)) drafts.delete(draft.id).then(refresh, notices.report);
        };
        return (
          <div key={draft.id} class="draft">
            <button class="menu-item" data-closes onClick={open} disabled={isOpen}>
              <div class="clip">{title}</div>
              <small>
                {plural(draft.inputs.length, "input")} · {isOpen ? "open now" : WHEN.format(draft.saved)}
              </small>
            </button>
            <IconButton icon={Trash} title={`Delete ${title}`} disabled={isOpen} onClick={remove} />
          </div>
        );
      })}
    </>
  );
}
