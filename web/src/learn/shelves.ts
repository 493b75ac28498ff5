/** The lessons and examples under static/. Each shelf has an index that lists its folders. */
import type { Goal } from "#check";
import { fetchIndex, fetchInputs, type Manifest } from "../state/examples";
import type { Store } from "../state/store";

export type Shelf = "lesson" | "example";

/** A folder's name, with its `index.json`. */
export interface Entry extends Manifest {
  name: string;
  summary: string;
  view?: string;
  /** Its heading in the gallery. */
  group?: string;
  goals?: Goal[];
}

/** Marks a workspace, and any draft made of it, as a lesson's. */
export const LESSON_TITLE = "Lesson: ";

const listingsPart = () => new Map<Shelf, Promise<Entry[]>>();

export const folderOf = (shelf: Shelf, name: string): string => `${shelf}s/${name}`;
export const addressOf = (shelf: Shelf, name: string): string => `#${shelf}/${name}`;

export function entriesOf(store: Store, shelf: Shelf): Promise<Entry[]> {
  const listings = store.part(listingsPart);
  const withManifest = async (name: string): Promise<Entry> => ({
    ...(await fetchIndex<Omit<Entry, "name">>(folderOf(shelf, name))),
    name,
  });
  const listing =
    listings.get(shelf) ?? fetchIndex<string[]>(`${shelf}s`).then((names) => Promise.all(names.map(withManifest)));
  listings.set(shelf, listing);
  listing.catch(() => listings.delete(shelf));
  return listing;
}

/** Opens what an address such as `#lesson/words` names. */
export async function openEntry(store: Store, address: string): Promise<void> {
  const { work, selection } = store;
  const shelf: Shelf = address.startsWith("#lesson/") ? "lesson" : "example";
  const entry = (await entriesOf(store, shelf)).find(({ name }) => addressOf(shelf, name) === address);
  if (!entry) throw new Error(`there is no such ${shelf}`);
  const inputs = await fetchInputs(folderOf(shelf, entry.name), entry.inputs);
  work.openScratch(shelf === "lesson" ? LESSON_TITLE + entry.title : entry.title, { inputs, flags: entry.flags });
  selection.view.value = entry.view ?? "layout";
  selection.pane.value = shelf === "lesson" ? "inputs" : "result";
}
