/** The lessons and examples under static/. Each shelf has an index that lists its folders. */
import type { Goal } from "#check";
import { fetchInputs, fetchStatic } from "../state/examples";
import { pane, view } from "../state/selection";
import { openScratch } from "../state/workspace";

export type Shelf = "lesson" | "example";

/** A folder's name, with its `index.json`. */
export interface Entry {
  name: string;
  title: string;
  summary: string;
  inputs: string[];
  flags?: string[];
  view?: string;
  /** Its heading in the gallery. */
  group?: string;
  goals?: Goal[];
}

/** Marks a workspace, and any draft made of it, as a lesson's. */
export const LESSON_TITLE = "Lesson: ";

const listings = new Map<Shelf, Promise<Entry[]>>();

export const folderOf = (shelf: Shelf, name: string): string => `${shelf}s/${name}`;
export const addressOf = (shelf: Shelf, name: string): string => `#${shelf}/${name}`;

async function fetchJson<T>(folder: string): Promise<T> {
  return (await fetchStatic(`${folder}/index.json`)).json();
}

export function entriesOf(shelf: Shelf): Promise<Entry[]> {
  const withManifest = async (name: string): Promise<Entry> => ({
    ...(await fetchJson<Omit<Entry, "name">>(folderOf(shelf, name))),
    name,
  });
  const listing =
    listings.get(shelf) ?? fetchJson<string[]>(`${shelf}s`).then((names) => Promise.all(names.map(withManifest)));
  listings.set(shelf, listing);
  listing.catch(() => listings.delete(shelf));
  return listing;
}

/** Opens what an address such as `#lesson/words` names. */
export async function openEntry(address: string): Promise<void> {
  const shelf: Shelf = address.startsWith("#lesson/") ? "lesson" : "example";
  const entry = (await entriesOf(shelf)).find(({ name }) => addressOf(shelf, name) === address);
  if (!entry) throw new Error(`there is no such ${shelf}`);
  const inputs = await fetchInputs(folderOf(shelf, entry.name), entry.inputs);
  openScratch(shelf === "lesson" ? LESSON_TITLE + entry.title : entry.title, { inputs, flags: entry.flags });
  view.value = entry.view ?? "layout";
  pane.value = shelf === "lesson" ? "inputs" : "result";
}
