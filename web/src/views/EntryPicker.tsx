/** The entry point that the Interface, Translate and Run views are about. */
import "./EntryPicker.css";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { EntryName } from "#check";
import { Segmented } from "../ui/controls";

const MAX_BUTTONS = 6;
const MAX_OPTIONS = 200;

/** By stage and name, which outlast a relink. */
const chosen = signal<string>();

function title({ stage, name }: EntryName): string {
  return `${stage} ${name}`;
}

export function chooseEntry(entry: EntryName): void {
  chosen.value = title(entry);
}

/** The index of the chosen one, or else of the first that `suits`, or else 0. */
export function chosenIndex(entries: EntryName[], suits: (entry: EntryName) => boolean = () => true): number {
  const index = entries.findIndex((entry) => title(entry) === chosen.value);
  return index >= 0 ? index : Math.max(0, entries.findIndex(suits));
}

export function EntryTitle({ entry }: { entry: EntryName }): JSX.Element {
  return (
    <span class="object-name entry-title">
      <span class="muted">{entry.stage}</span> <code class="clip">{entry.name}</code>
    </span>
  );
}

export function EntryPicker({ entries, index }: { entries: EntryName[]; index: number }): JSX.Element {
  const [search, setSearch] = useState("");
  const pick = (next: number): void => chooseEntry(entries[next]!);
  if (entries.length <= MAX_BUTTONS) {
    const choices = entries.map((entry, at): [number, JSX.Element] => [at, <EntryTitle key={at} entry={entry} />]);
    return (
      <div class="entry-picker">
        <Segmented label="Entry point" choices={choices} value={index} onChange={pick} />
      </div>
    );
  }
  const needle = search.toLowerCase();
  const matches = [...entries.keys()].filter((at) => title(entries[at]!).toLowerCase().includes(needle));
  const listed = new Set([index, ...matches.slice(0, MAX_OPTIONS)].toSorted((a, b) => a - b));
  return (
    <div class="entry-picker">
      <select aria-label="Entry point" value={index} onChange={(event) => pick(Number(event.currentTarget.value))}>
        {[...listed].map((at) => (
          <option key={at} value={at}>
            {title(entries[at]!)}
          </option>
        ))}
      </select>
      {entries.length > MAX_OPTIONS && (
        <input
          type="search"
          aria-label="Narrow the entry points"
          placeholder={`Narrow ${entries.length} entry points`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
    </div>
  );
}
