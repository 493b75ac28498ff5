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

export const workspace = signal<Workspace>();
export const inputs = signal<Input[]>([]);
/** Link options in one piece each, as in `--keep=shade`. */
export const flags = signal<string[]>([]);
/** False while the workspace is just as `openScratch` made it. */
export const touched = signal(false);
export const activeKey = signal(1);
export const activeInput = computed(() => inputs.value.find(({ key }) => key === activeKey.value) ?? inputs.value[0]);
export const undoStack = signal<{ title: string; inputs: Input[] }[]>([]);

const MAX_UNDO = 100;
/** The keys of the inputs whose text has been changed. */
const typedIn = new Set<number>();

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

export function replaceWorkspace(next: Workspace, list: Input[], options: string[], isTouched: boolean): void {
  batch(() => {
    workspace.value = next;
    inputs.value = list;
    flags.value = options;
    touched.value = isTouched;
    activeKey.value = list[0]?.key ?? 1;
    undoStack.value = [];
    typedIn.clear();
  });
}

/** Shows an example, a lesson or a shared link. Edits to it become a draft of their own, so no other is overwritten. */
export function openScratch(title: string | undefined, contents: Contents, shared = false): void {
  replaceWorkspace({ id: newId(), title, shared }, numbered(contents.inputs, 0), contents.flags ?? [], false);
}

function change(list: Input[], undoTitle?: string): void {
  batch(() => {
    if (undoTitle)
      undoStack.value = [...undoStack.value.slice(1 - MAX_UNDO), { title: undoTitle, inputs: inputs.value }];
    inputs.value = list;
    touched.value = true;
  });
}

function changeOne(key: number, patch: Partial<Input>, undoTitle?: string): void {
  change(
    inputs.value.map((input) => (input.key === key ? { ...input, ...patch } : input)),
    undoTitle,
  );
}

/** Adds inputs at the end, or in the place of the one with key `replaced`. */
export function addInputs(added: NewInput[], replaced?: number): Input[] {
  const everKnown = [inputs.value, ...undoStack.value.map((step) => step.inputs)].flat();
  const fresh = numbered(
    added,
    everKnown.reduce((highest, { key }) => Math.max(highest, key), 0),
  );
  const at = inputs.value.findIndex(({ key }) => key === replaced);
  batch(() => {
    change(
      at < 0 ? [...inputs.value, ...fresh] : inputs.value.flatMap((input, index) => (index === at ? fresh : input)),
      "add",
    );
    activeKey.value = fresh[0]?.key ?? activeKey.value;
  });
  return fresh;
}

/** Files take the place of an untouched example, and otherwise join the inputs. */
export function addFiles(added: NewInput[]): Input[] {
  if (added.length === 0) return [];
  return batch(() => {
    if (!touched.value && !workspace.value?.shared) openScratch(undefined, { inputs: [] });
    return addInputs(added);
  });
}

export function setText(key: number, content: string): void {
  typedIn.add(key);
  changeOne(key, { content });
}

export function renameInput(key: number, name: string): void {
  changeOne(key, { name }, "rename");
}

export function enableInput(key: number, enabled: boolean): void {
  changeOne(key, { enabled }, enabled ? "switch on" : "switch off");
}

export function removeInputs(isRemoved: (input: Input) => boolean): void {
  change(
    inputs.value.filter((input) => !isRemoved(input)),
    "remove",
  );
}

export function moveInput(key: number, to: number): void {
  const moved = inputs.value.find((input) => input.key === key);
  if (!moved || to < 0 || to >= inputs.value.length) return;
  change(inputs.value.filter((input) => input !== moved).toSpliced(to, 0, moved), "move");
}

/** Takes back the last change to the list. What has been typed since then stays, if need be switched off. */
export function undo(): void {
  const last = undoStack.value.at(-1);
  if (!last) return;
  const now = new Map(inputs.value.map((input) => [input.key, input.content]));
  const withLatestText = (input: Input): Input => {
    const content = now.get(input.key) ?? input.content;
    return content === input.content ? input : { ...input, content };
  };
  const restored = new Set(last.inputs.map(({ key }) => key));
  const spared = inputs.value.filter(({ key }) => typedIn.has(key) && !restored.has(key));
  batch(() => {
    undoStack.value = undoStack.value.slice(0, -1);
    change([...last.inputs.map(withLatestText), ...spared.map((input) => ({ ...input, enabled: false }))]);
  });
}

export function setFlags(next: string[]): void {
  batch(() => {
    flags.value = next;
    touched.value = true;
  });
}
