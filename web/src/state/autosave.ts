/** Saves every change as it is made, and says so when it cannot. */
import { effect, signal } from "@preact/signals";
import { listDrafts, readDraft, writeDraft, type Stored } from "./drafts";
import { notify } from "./notices";
import { unlessRefused } from "./preferences";
import { flags, inputs, newId, replaceWorkspace, touched, workspace, type Input, type Workspace } from "./workspace";

/** In session storage, so that each tab comes back to its own draft after a reload. */
const TAB_DRAFT = "spvld.draft";

/** Why the latest change is not in storage. */
export const saveFailure = signal<string>();

/** What storage held for each workspace when this tab last read or wrote it. */
const known = new WeakMap<Workspace, Stored>();
/** The latest unsaved state of each workspace, which stays here when another workspace is opened. */
const unsaved = new Map<Workspace, { inputs: Input[]; flags: string[] }>();
let isSaving = false;

async function save(space: Workspace, list: Input[], options: string[], newDraftId = space.id): Promise<void> {
  const before = known.get(space);
  if (before?.inputs === list && before.draft.flags === options) return;
  const saved = Math.max(Date.now(), (before?.draft.saved ?? 0) + 1);
  const listed = list.map(({ key, name, enabled }) => ({ key, name, enabled }));
  const stored = {
    draft: {
      title: space.title,
      shared: space.shared,
      id: before?.draft.id ?? newDraftId,
      saved,
      inputs: listed,
      flags: options,
    },
    inputs: list,
  };
  if (!(await writeDraft(stored, before))) {
    known.delete(space);
    notify({
      text: "Another tab changed this draft, so this tab now saves a copy. Both are under Drafts.",
      stays: true,
    });
    return save(space, list, options, newId());
  }
  known.set(space, stored);
  if (space === workspace.peek()) rememberForTab(space);
}

async function saveAll(): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  try {
    for (const [space, state] of unsaved) {
      await save(space, state.inputs, state.flags);
      const latest = unsaved.get(space)!;
      unsaved.delete(space);
      if (latest !== state) unsaved.set(space, latest);
    }
    saveFailure.value = undefined;
  } catch (error) {
    const isFull = (error as Error).name === "QuotaExceededError";
    saveFailure.value = isFull ? "this browser's storage is full" : "this browser refuses to store it";
  } finally {
    isSaving = false;
  }
}

export function retrySaving(): void {
  void saveAll();
}

export function draftIdOf(space: Workspace | undefined): string | undefined {
  return space && known.get(space)?.draft.id;
}

function rememberForTab(space: Workspace): void {
  unlessRefused(() => sessionStorage.setItem(TAB_DRAFT, draftIdOf(space)!));
}

export function startSaving(): void {
  effect(() => {
    if (!workspace.value || !touched.value) return;
    unsaved.set(workspace.value, { inputs: inputs.value, flags: flags.value });
    void saveAll();
  });
  addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
}

export async function openDraft(id: string): Promise<boolean> {
  const before = workspace.peek();
  const stored = await readDraft(id);
  if (!stored || workspace.peek() !== before) return stored !== undefined;
  const space = { id, title: stored.draft.title, shared: stored.draft.shared };
  known.set(space, stored);
  rememberForTab(space);
  replaceWorkspace(space, stored.inputs, stored.draft.flags, true);
  return true;
}

/** Opens this tab's draft, else the visitor's latest own one, else the latest edited example. */
export async function restoreDraft(): Promise<boolean> {
  const drafts = (await listDrafts().catch(() => [])).filter((draft) => draft.inputs.length > 0);
  const ofTab = unlessRefused(() => sessionStorage.getItem(TAB_DRAFT));
  const chosen = drafts.find(({ id }) => id === ofTab) ?? drafts.find(({ title }) => !title) ?? drafts[0];
  return workspace.peek() !== undefined || (chosen !== undefined && openDraft(chosen.id));
}
