import { FolderClock, Trash } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { report } from "../engine/client";
import { newObject } from "../inputs/intake";
import { draftIdOf, openDraft } from "../state/autosave";
import { deleteDraft, listDrafts, type Draft } from "../state/drafts";
import { openScratch, workspace } from "../state/workspace";
import { IconButton, Popover } from "../ui/controls";
import { plural } from "../ui/format";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const NAMES_SHOWN = 4;

export function DraftsMenu(): JSX.Element {
  const face = (
    <>
      <FolderClock />
      <span class="wide-only">Drafts</span>
    </>
  );
  return (
    <Popover title="Drafts" face={face} width={340}>
      {(close) => <Drafts close={close} />}
    </Popover>
  );
}

function titleOf({ title, inputs }: Draft): string {
  return (
    title ??
    (inputs
      .slice(0, NAMES_SHOWN)
      .map(({ name }) => name)
      .join(", ") ||
      "Empty")
  );
}

function Drafts({ close }: { close: () => void }): JSX.Element {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const refresh = (): void => void listDrafts().then(setDrafts, report);
  useEffect(refresh, []);
  const startEmpty = (): void => {
    close();
    openScratch(undefined, { inputs: [] });
    newObject();
  };
  const open = (draft: Draft): void => {
    close();
    openDraft(draft.id).catch(report);
  };
  const remove = (draft: Draft): void => {
    if (confirm(`Delete the draft “${titleOf(draft)}” for good?`)) deleteDraft(draft.id).then(refresh, report);
  };
  return (
    <>
      <button class="menu-item" onClick={startEmpty}>
        New draft
        <small>Whatever you change is kept here, in this browser.</small>
      </button>
      {drafts.map((draft) => {
        const isOpen = draft.id === draftIdOf(workspace.value);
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
