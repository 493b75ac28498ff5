/** The inputs and options that the page is working on. */
import { batch, computed, signal } from "@preact/signals";

export interface NewInput {
  name: string;
  /** Typed text, or a file's bytes. */
  content: string | Blob;
  enabled?: boolean;
}

/** Never changed in place: a new value tells the worker and the draft what to take again. */
export interface Input extends Required<NewInput> {
  /** The number on its badge, which also picks its colour. */
  key: number;
}

export interface Workspace {
  /** Also the name of its draft, unless a second tab makes it save a copy. */
  id: string;
  /** Of the example, lesson or link that it began as; none for the visitor's own work. */
  title?: string;
  /** It came from someone else, so its shaders run only after a click. */
  shared?: boolean;
}

export interface Contents {
  inputs: NewInput[];
  flags?: string[];
}

/** A new object takes no part until something is typed into it. */
export function takesPart({ enabled, content }: Input): boolean {
  return enabled && (content instanceof Blob || /\S/.test(content));
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

function numbered(added: NewInput[], after: number): Input[] {
  return added.map(({ name, content, enabled = true }, index) => ({ name, content, enabled, key: after + index + 1 }));
}

export class Work {
  readonly workspace = signal<Workspace>();
  readonly inputs = signal<Input[]>([]);
  /** Link options in one piece each, as in `--keep=shade`. */
  readonly flags = signal<string[]>([]);
  /** False while the workspace is just as `openScratch` made it. */
  readonly touched = signal(false);
  readonly activeKey = signal(1);
  readonly activeInput = computed(() => this.find(this.activeKey.value) ?? this.inputs.value[0]);
  readonly undoStack = signal<{ title: string; inputs: Input[] }[]>([]);
  /** The key of the input whose editor takes the keyboard when it opens. */
  wantsKeyboard?: number;
  /** The keys of the inputs whose text has been changed. */
  readonly #typedIn = new Set<number>();

  find(key: number | undefined): Input | undefined {
    return this.inputs.value.find((input) => input.key === key);
  }

  replaceWorkspace(next: Workspace, list: Input[], options: string[], isTouched: boolean): void {
    batch(() => {
      this.workspace.value = next;
      this.inputs.value = list;
      this.flags.value = options;
      this.touched.value = isTouched;
      this.activeKey.value = list[0]?.key ?? 1;
      this.undoStack.value = [];
      this.#typedIn.clear();
    });
  }

  /** Shows an example, a lesson or a shared link. Edits to it become a draft of their own, so no other is overwritten. */
  openScratch(title: string | undefined, contents: Contents, shared = false): void {
    this.replaceWorkspace({ id: newId(), title, shared }, numbered(contents.inputs, 0), contents.flags ?? [], false);
  }

  #change(list: Input[], undoTitle?: string): void {
    batch(() => {
      if (undoTitle) this.undoStack.value = [...this.undoStack.value, { title: undoTitle, inputs: this.inputs.value }];
      this.inputs.value = list;
      this.touched.value = true;
    });
  }

  #changeOne(key: number, patch: Partial<Input>, undoTitle?: string): void {
    const list = this.inputs.value.map((input) => (input.key === key ? { ...input, ...patch } : input));
    this.#change(list, undoTitle);
  }

  /** Adds inputs at the end, or in the place of the one with key `replaced`. */
  addInputs(added: NewInput[], replaced?: number): Input[] {
    const everKnown = [this.inputs.value, ...this.undoStack.value.map((step) => step.inputs)].flat();
    const highestKey = everKnown.reduce((highest, { key }) => Math.max(highest, key), 0);
    const fresh = numbered(added, highestKey);
    const list = this.inputs.value.flatMap((input) => (input.key === replaced ? fresh : input));
    batch(() => {
      this.#change(this.find(replaced) ? list : [...list, ...fresh], "add");
      this.activeKey.value = fresh[0]?.key ?? this.activeKey.value;
    });
    return fresh;
  }

  /** Files take the place of an untouched example, and otherwise join the inputs. */
  addFiles(added: NewInput[]): Input[] {
    if (added.length === 0) return [];
    return batch(() => {
      if (!this.touched.value && !this.workspace.value?.shared) this.openScratch(undefined, { inputs: [] });
      return this.addInputs(added);
    });
  }

  setText(key: number, content: string): void {
    this.#typedIn.add(key);
    this.#changeOne(key, { content });
  }

  renameInput(key: number, name: string): void {
    this.#changeOne(key, { name }, "rename");
  }

  enableInput(key: number, enabled: boolean): void {
    this.#changeOne(key, { enabled }, enabled ? "switch on" : "switch off");
  }

  removeInputs(isRemoved: (input: Input) => boolean): void {
    const kept = this.inputs.value.filter((input) => !isRemoved(input));
    this.#change(kept, "remove");
  }

  moveInput(key: number, to: number): void {
    const moved = this.find(key);
    if (!moved || to < 0 || to >= this.inputs.value.length) return;
    this.#change(this.inputs.value.filter((input) => input !== moved).toSpliced(to, 0, moved), "move");
  }

  /** Takes back the last change to the list. What has been typed since then stays, if need be switched off. */
  undo(): void {
    const last = this.undoStack.value.at(-1);
    if (!last) return;
    const now = new Map(this.inputs.value.map((input) => [input.key, input.content]));
    const withLatestText = (input: Input): Input => {
      const content = now.get(input.key) ?? input.content;
      return content === input.content ? input : { ...input, content };
    };
    const restored = new Set(last.inputs.map(({ key }) => key));
    const spared = this.inputs.value.filter(({ key }) => this.#typedIn.has(key) && !restored.has(key));
    batch(() => {
      this.undoStack.value = this.undoStack.value.slice(0, -1);
      this.#change([...last.inputs.map(withLatestText), ...spared.map((input) => ({ ...input, enabled: false }))]);
    });
  }

  setFlags(next: string[]): void {
    batch(() => {
      this.flags.value = next;
      this.touched.value = true;
    });
  }
}
