/** The entry point that the Interface, Translate and Run views are about. */
import "./EntryPicker.css";
import { signal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX, RenderableProps } from "preact";
import { useState } from "preact/hooks";
import type { EntryName } from "#check";
import { useJudge } from "../judge/verdicts";
import { usePart } from "../state/store";
import { Segmented } from "../ui/controls";
import { count } from "../ui/format";
import { Nothing } from "../ui/Prose";
import { Waiting } from "./Remarks";

const MAX_BUTTONS = 6;
const MAX_OPTIONS = 200;
const NO_ENTRY_POINTS = "This module has no entry point. To make an exported function one, link with `--entry`.";

/** By stage and name, which outlast a relink. */
const chosenPart = () => signal<string>();

function title({ stage, name }: EntryName): string {
  return `${stage} ${name}`;
}

interface Entries {
  /** Of the last good link. None until it is checked. */
  entries: EntryName[];
  /** Of the chosen one, or else of the first that suits, or else 0. */
  index: number;
  choose: (entry: EntryName) => void;
}

export function useEntries(suits: (entry: EntryName) => boolean = () => true): Entries {
  const chosen = usePart(chosenPart);
  const entries = useJudge().lastLinked.value?.checks.entry_points ?? [];
  const at = entries.findIndex((entry) => title(entry) === chosen.value);
  const index = at >= 0 ? at : Math.max(0, entries.findIndex(suits));
  return { entries, index, choose: (entry) => (chosen.value = title(entry)) };
}

export function EntryTitle({ entry }: { entry: EntryName }): JSX.Element {
  return (
    <span class="object-name entry-title">
      <span class="muted">{entry.stage}</span> <code class="clip">{entry.name}</code>
    </span>
  );
}

interface FrameProps {
  index: number;
  /** For a module with no entry point. */
  icon: LucideIcon;
  /** Stand beside the picker. */
  tools?: ComponentChildren;
}

/** The picker, above a view of the entry point that it picks. */
export function EntryFrame({ index, icon, tools, children }: RenderableProps<FrameProps>): JSX.Element {
  const entries = useJudge().lastLinked.value?.checks.entry_points;
  if (!entries) return <Waiting />;
  if (entries.length === 0) return <Nothing icon={icon} text={NO_ENTRY_POINTS} />;
  return (
    <>
      <div class="toolbar">
        <EntryPicker index={index} />
        {tools}
      </div>
      {children}
    </>
  );
}

function EntryPicker({ index }: { index: number }): JSX.Element {
  const { entries, choose } = useEntries();
  const [search, setSearch] = useState("");
  const pick = (next: number): void => choose(entries[next]!);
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
  const unlisted = matches.filter((at) => !listed.has(at)).length;
  return (
    <div class="entry-picker">
      <select aria-label="Entry point" value={index} onChange={(event) => pick(Number(event.currentTarget.value))}>
        {[...listed].map((at) => (
          <option key={at} value={at}>
            {title(entries[at]!)}
          </option>
        ))}
        {unlisted > 0 && <option disabled>and {count(unlisted)} more: narrow the list</option>}
      </select>
      {entries.length > MAX_OPTIONS && (
        <input
          type="search"
          aria-label="Narrow the entry points"
          placeholder={`Narrow ${count(entries.length)} entry points`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
    </div>
  );
}
