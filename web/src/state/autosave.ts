/** Saves every change as it is made, and says so when it cannot. */
import { effect, signal } from "@preact/signals";
import type { Drafts, Stored } from "./drafts";
import type { Notices } from "./notices";
import { unlessRefused } from "./preferences";
import { newId, type Input, type Work, type Workspace } from "./workspace";

/** In session storage, so that each tab comes back to its own draft after a reload. */
const TAB_DRAFT = "spvld.draft";

export class Autosave {
  /** Why the latest change is not in storage. */
  readonly failure = signal<string>();

  /** What storage held for each workspace when this tab last read or wrote it. */
  readonly #known = new WeakMap<Workspace, Stored>();
  /** The latest unsaved state of each workspace, which stays here when another workspace is opened. */
  readonly #unsaved = new Map<Workspace, { inputs: Input[]; flags: string[] }>();
  #isSaving = false;

  constructor(
    private readonly work: Work,
    private readonly drafts: Drafts,
    private readonly notices: Notices,
  ) {
    const { workspace, touched, inputs, flags } = work;
    effect(() => {
      if (!workspace.value || !touched.value) return;
      this.#unsaved.set(workspace.value, { inputs: inputs.value, flags: flags.value });
      void this.saveAll();
    });
    addEventListener("beforeunload", (event) => this.#unsaved.size > 0 && event.preventDefault());
  }

  async #save(space: Workspace, list: Input[], options: string[], newDraftId = space.id): Promise<void> {
    const before = this.#known.get(space);
    if (before?.inputs === list && before.draft.flags === options) return;
    const saved = Math.max(Date.now(), (before?.draft.saved ?? 0) + 1);
    const inputs = list.map(({ key, name, enabled }) => ({ key, name, enabled }));
    const draft = { ...space, id: before?.draft.id ?? newDraftId, saved, inputs, flags: options };
    const stored = { draft, inputs: list };
    if (!(await this.drafts.write(stored, before))) {
      this.#known.delete(space);
      const text = "Another tab changed this draft, so this tab now saves a copy. Both are under Drafts.";
      this.notices.notify({ text, stays: true });
      return this.#save(space, list, options, newId());
    }
    this.#known.set(space, stored);
    if (space === this.work.workspace.peek()) this.#rememberForTab(space);
  }

  async saveAll(): Promise<void> {
    if (this.#isSaving) return;
    this.#isSaving = true;
    try {
      for (const [space, state] of this.#unsaved) {
        await this.#save(space, state.inputs, state.flags);
        const latest = this.#unsaved.get(space)!;
        this.#unsaved.delete(space);
        if (latest !== state) this.#unsaved.set(space, latest);
      }
      this.failure.value = undefined;
    } catch (error) {
      const isFull = (error as Error).name === "QuotaExceededError";
      this.failure.value = isFull ? "this browser's storage is full" : "this browser refuses to store it";
    } finally {
      this.#isSaving = false;
    }
  }

  draftIdOf(space: Workspace | undefined): string | undefined {
    return space && this.#known.get(space)?.draft.id;
  }

  #rememberForTab(space: Workspace): void {
    unlessRefused(() => sessionStorage.setItem(TAB_DRAFT, this.draftIdOf(space)!));
  }

  async openDraft(id: string): Promise<boolean> {
    const before = this.work.workspace.peek();
    const stored = await this.drafts.read(id);
    if (!stored || this.work.workspace.peek() !== before) return stored !== undefined;
    const space = { id, title: stored.draft.title, shared: stored.draft.shared };
    this.#known.set(space, stored);
    this.#rememberForTab(space);
    this.work.replaceWorkspace(space, stored.inputs, stored.draft.flags, true);
    return true;
  }

  /** Opens this tab's draft, else the visitor's latest own one, else the latest edited example. */
  async restoreDraft(): Promise<boolean> {
    const drafts = (await this.drafts.list().catch(() => [])).filter((draft) => draft.inputs.length > 0);
    const ofTab = unlessRefused(() => sessionStorage.getItem(TAB_DRAFT));
    const chosen = drafts.find(({ id }) => id === ofTab) ?? drafts.find(({ title }) => !title) ?? drafts[0];
    return this.work.workspace.peek() !== undefined || (chosen !== undefined && this.openDraft(chosen.id));
  }
}
