/** The ways in: picked, dropped and pasted files, and new text. What a file holds is for Rust to say. */
import type { Opened } from "#core";
import { inBatches } from "../engine/batches";
import type { Named } from "../engine/worker";
import { isLink, openLink, openRepro } from "../share/arrivals";
import type { Store } from "../state/store";
import type { Input, NewInput, Work } from "../state/workspace";
import { plural } from "../ui/format";

const NAMES_SHOWN = 3;

function unusedName({ inputs }: Work, stem: string): string {
  const taken = new Set(inputs.value.map(({ name }) => name));
  for (let number = 1; ; number++) {
    const name = `${stem}${number > 1 ? number : ""}.spvasm`;
    if (!taken.has(name)) return name;
  }
}

export function newObject({ work, selection }: Store): void {
  work.wantsKeyboard = work.addInputs([{ name: unusedName(work, "object"), content: "" }])[0]?.key;
  selection.pane.value = "inputs";
}

export function takeFiles(store: Store, files: Iterable<File>): void {
  const all = Array.from(files);
  const named = openRepro(store, all).then((wasRepro) => (wasRepro ? [] : all.map((file): Named => [file.name, file])));
  store.link.openFiles(named, (parts) => store.work.addFiles(parts));
}

/** Puts the disassembly of each module in an input in its place. */
export async function showAsAssembly({ work, link }: Store, { key }: Input): Promise<void> {
  const { objects } = link.summary.value!;
  const asText = async (object: number): Promise<NewInput> => {
    const content = await link.ask((session) => session.text(object));
    return { name: objects[object]!.name, content: content ?? "" };
  };
  work.addInputs(await Promise.all(link.objectsOf(key).map(asText)), key);
}

/** Takes dropped or pasted files, folders or text. */
export function takeTransfer(store: Store, transfer: DataTransfer): void {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.some((entry) => entry.isDirectory))
    return store.link.openFiles(filesUnder(entries), (parts, paths) => addFolder(store, parts, paths), true);
  if (transfer.files.length > 0) return takeFiles(store, transfer.files);
  const text = transfer.getData("text/plain");
  if (isLink(text)) void openLink(store, text);
  else if (text.trim()) takeFiles(store, [new File([text], unusedName(store.work, "pasted"))]);
}

function addFolder({ work, notices }: Store, parts: Opened[], paths: string[]): Input[] {
  const taken = new Set(parts.map(({ name }) => name.replace(/#\d+$/, "")));
  const others = paths.filter((path) => !taken.has(path));
  const examples = `${others.slice(0, NAMES_SHOWN).join(", ")}${others.length > NAMES_SHOWN ? ", …" : ""}`;
  if (parts.length === 0) notices.notify({ text: "That folder holds no SPIR-V.", tone: "error" });
  else if (others.length > 0)
    notices.notify({ text: `Left out ${plural(others.length, "file")} with no module of its own: ${examples}` });
  return work.addFiles(parts);
}

/** Named by their paths, so that two `main.spv` stay apart. */
async function filesUnder(roots: FileSystemEntry[]): Promise<Named[]> {
  const read = (entry: FileSystemFileEntry): Promise<Named> =>
    new Promise((resolve, reject) => entry.file((file) => resolve([entry.fullPath.slice(1), file]), reject));
  return inBatches(await leavesOf(roots), (some) => Promise.all(some.map(read)));
}

/** In the order of their names. Hidden ones are left out. */
async function leavesOf(entries: FileSystemEntry[]): Promise<FileSystemFileEntry[]> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const shown = entries.filter(({ name }) => !name.startsWith("."));
  const nested = shown
    .toSorted((a, b) => compare(a.name, b.name))
    .map((entry) =>
      entry.isDirectory ? childrenOf(entry as FileSystemDirectoryEntry).then(leavesOf) : (entry as FileSystemFileEntry),
    );
  return (await Promise.all(nested)).flat();
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return children;
    children.push(...some);
  }
}
