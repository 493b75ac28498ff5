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
      {(close) => <Drafts close={close} />}
    </Popover>
  );
}

function titleOf({ title, inputs }: Draft): string {
  const names = inputs.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return title ?? (names.join(", ") || "Empty");
}

function Drafts({ close }: { close: () => void }): JSX.Element {
  const store = useStore();
  const { work, drafts, autosave, notices } = store;
  const [listed, setListed] = useState<Draft[]>([]);
  const refresh = (): void => void drafts.list().then(setListed, notices.report);
  useEffect(refresh, []);
  const startEmpty = (): void => {
    close();
    work.openScratch(undefined, { inputs: [] });
    newObject(store);
  };
  const open = (draft: Draft): void => {
    close();
    autosave.openDraft(draft.id).catch(notices.report);
  };
  const remove = (draft: Draft): void => {
    if (confirm(`Delete the draft “${titleOf(draft)}” for good?`))
      drafts.delete(draft.id).then(refresh, notices.report);
  };
  return (
    <>
      <button class="menu-item" onClick={startEmpty}>
        New draft
        <small>Whatever you change is kept here, in this browser.</small>
      </button>
      {listed.map((draft) => {
        const isOpen = draft.id === autosave.draftIdOf(work.workspace.value);
        return (
          <div key={draft.id} class="draft">
            <button class="menu-item" onClick={() => open(draft)} disabled={isOpen}>
              <div class="clip">{titleOf(draft)}</div>
              <small>
                {plural(draft.inputs.length, "input")} · {isOpen ? "open now" : WHEN.format(draft.saved)}
              </small>
            </button>
            <IconButton
              icon={Trash}
              title={`Delete ${titleOf(draft)}`}
              disabled={isOpen}
              onClick={() => remove(draft)}
            />
          </div>
        );
      })}
    </>
  );
}
