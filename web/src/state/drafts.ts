/** Drafts in IndexedDB: a small record for each, and one for each input's content, so a key press writes little. */
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import { inBatches } from "../engine/batches";
import type { Input, Workspace } from "./workspace";

export interface Draft extends Workspace {
  /** When it was saved. A tab that finds another time here than it left knows that a second tab has written. */
  saved: number;
  inputs: Omit<Input, "content">[];
  flags: string[];
}

interface Schema extends DBSchema {
  drafts: { key: string; value: Draft };
  contents: { key: [string, number]; value: Input["content"] };
}

/** A draft with its inputs, as it stands in storage. */
export interface Stored {
  draft: Draft;
  inputs: Input[];
}

const FORMAT_VERSION = 1;
const WRITES_PER_TASK = 32;

export class Drafts {
  #opened?: Promise<IDBPDatabase<Schema>>;

  async #database(): Promise<IDBPDatabase<Schema>> {
    return (this.#opened ??= openDB<Schema>("spvld", FORMAT_VERSION, {
      upgrade(created) {
        created.createObjectStore("drafts", { keyPath: "id" });
        created.createObjectStore("contents");
      },
    }));
  }

  /** Newest first. */
  async list(): Promise<Draft[]> {
    return (await (await this.#database()).getAll("drafts")).toSorted((a, b) => b.saved - a.saved);
  }

  async read(id: string): Promise<Stored | undefined> {
    const transaction = (await this.#database()).transaction(["drafts", "contents"]);
    const draft = await transaction.objectStore("drafts").get(id);
    if (!draft) return undefined;
    const contents = transaction.objectStore("contents");
    const read = async (input: Draft["inputs"][number]): Promise<Input> => ({
      ...input,
      content: (await contents.get([id, input.key])) ?? "",
    });
    return { draft, inputs: await inBatches(draft.inputs, (some) => Promise.all(some.map(read))) };
  }

  /** Writes what differs from `known`, whole or not at all. False if storage no longer holds `known`. */
  async write({ draft, inputs }: Stored, known: Stored | undefined): Promise<boolean> {
    const transaction = (await this.#database()).transaction(["drafts", "contents"], "readwrite");
    const [drafts, contents] = [transaction.objectStore("drafts"), transaction.objectStore("contents")];
    const write = async (): Promise<boolean> => {
      if ((await drafts.get(draft.id))?.saved !== known?.draft.saved) return false;
      const before = new Map(known?.inputs.map(({ key, content }) => [key, content]));
      const changed = inputs.filter(({ key, content }) => before.get(key) !== content);
      const put = ({ key, content }: Input): Promise<unknown> => contents.put(content, [draft.id, key]);
      await inBatches(changed, (some) => Promise.all(some.map(put)), WRITES_PER_TASK);
      inputs.forEach(({ key }) => before.delete(key));
      await Promise.all([drafts.put(draft), ...Array.from(before.keys(), (key) => contents.delete([draft.id, key]))]);
      return true;
    };
    const writeOrAbort = write().catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([writeOrAbort, transaction.done]))[0];
  }

  async delete(id: string): Promise<void> {
    const transaction = (await this.#database()).transaction(["drafts", "contents"], "readwrite");
    await Promise.all([
      transaction.objectStore("drafts").delete(id),
      transaction.objectStore("contents").delete(IDBKeyRange.bound([id], [id, Infinity])),
      transaction.done,
    ]);
  }
}
