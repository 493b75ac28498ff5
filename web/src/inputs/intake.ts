/** The ways in: picked, dropped and pasted files, and new text. What a file holds is for Rust to say. */
import { signal } from "@preact/signals";
import type { Opened } from "#core";
import { inBatches } from "../engine/batches";
import { session, summary } from "../engine/client";
import { openFiles } from "../engine/link";
import type { Named } from "../engine/worker";
import { isLink, openLink, openRepro } from "../share/arrivals";
import { notify } from "../state/notices";
import { pane } from "../state/selection";
import { addFiles, addInputs, inputs, type Input } from "../state/workspace";
import { plural } from "../ui/format";

const NAMES_SHOWN = 3;

/** The input whose editor takes the keyboard when it opens. */
export const wantsKeyboard = signal<number>();

function unusedName(stem: string): string {
  const taken = new Set(inputs.value.map(({ name }) => name));
  for (let number = 1; ; number++) {
    const name = `${stem}${number > 1 ? number : ""}.spvasm`;
    if (!taken.has(name)) return name;
  }
}

export function newObject(): void {
  wantsKeyboard.value = addInputs([{ name: unusedName("object"), content: "" }])[0]?.key;
  pane.value = "inputs";
}

export function takeFiles(files: Iterable<File>): void {
  const all = Array.from(files);
  const named = all.map((file): Named => [file.name, file]);
  void openFiles(
    openRepro(all).then((wasRepro) => (wasRepro ? [] : named)),
    addFiles,
  );
}

function takeText(text: string): void {
  if (isLink(text)) void openLink(text);
  else takeFiles([new File([text], unusedName("pasted"))]);
}

/** Puts the disassembly of each module in an input in its place. */
export async function showAsAssembly({ key }: Input): Promise<void> {
  const { objects, sources } = summary.value!;
  const texts = objects.flatMap(({ name }, index) =>
    sources[index]!.key === key ? session.text(index).then((content = "") => ({ name, content })) : [],
  );
  addInputs(await Promise.all(texts), key);
}

/** Takes dropped or pasted files, folders or text. */
export function takeTransfer(transfer: DataTransfer): void {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.some((entry) => entry.isDirectory)) void openFiles(filesUnder(entries), addFolder, true);
  else if (transfer.files.length > 0) takeFiles(transfer.files);
  else if (transfer.getData("text/plain").trim()) takeText(transfer.getData("text/plain"));
}

function addFolder(parts: Opened[], paths: string[]): Input[] {
  const taken = new Set(parts.map(({ name }) => name.replace(/#\d+$/, "")));
  const others = paths.filter((path) => !taken.has(path));
  const examples = `${others.slice(0, NAMES_SHOWN).join(", ")}${others.length > NAMES_SHOWN ? ", …" : ""}`;
  if (parts.length === 0) notify({ text: "That folder holds no SPIR-V.", tone: "error" });
  else if (others.length > 0)
    notify({ text: `Left out ${plural(others.length, "file")} with no module of its own: ${examples}` });
  return addFiles(parts);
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
