import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { FoldLevel, Folding, Revealed, Row, Style } from "#core";
import { whenAnswered } from "../engine/answers";
import { useStore } from "../state/store";
import { Badge } from "../ui/Badge";
import { classes, count, plural } from "../ui/format";
import { Chips } from "../ui/Prose";
import { RowList } from "../ui/RowList";
import { Tokens, Words } from "./Instruction";
import { Search } from "./Search";

const TOGGLES: [keyof Style, string, string][] = [
  ["names", "Names", "Show IDs by name"],
  ["constants", "Constants", "Show the value of each constant where it is used"],
  ["words", "Words", "Show each word with its field"],
];

const LEVELS: [FoldLevel, string][] = [
  ["nothing", "Unfolded"],
  ["blocks", "Fold blocks"],
  ["functions", "Fold functions"],
  ["sections", "Fold sections"],
];

interface Props {
  /** An input; without it, the linked module. */
  object: number | undefined;
  label: string;
  /** Leaves out the words, and the toggles that every listing shares. */
  compact?: boolean;
  /** Stands first in the toolbar. */
  children?: ComponentChildren;
}

/** Every instruction of a module, with its offset and its origin or fate. */
export function Listing({ object, label, compact, children }: Props): JSX.Element {
  const { link, selection, preferences, notices } = useStore();
  const { summary } = link;
  const [folding, setFolding] = useState<Folding>({ level: "nothing", toggled: [] });
  const [reveal, setReveal] = useState<{ row: number }>();
  const shared = preferences.listing.value;
  const style = useMemo(() => ({ ...shared, words: shared.words && !compact }), [shared]);
  const selected = selection.spotIn(object)?.offset;

  useLayoutEffect(() => {
    if (selected === undefined) return;
    const show = ({ row, toggled }: Revealed): void => {
      if (toggled) setFolding({ ...folding, toggled });
      setReveal({ row });
    };
    return whenAnswered(() => link.ask((session) => session.reveal(object, folding, selected)), show, notices.report);
  }, [selection.focus.value?.of, selected, object]);

  const toggle = ({ fold }: Row): void => {
    if (!fold) return;
    const others = folding.toggled.filter((key) => key !== fold.key);
    setFolding({ ...folding, toggled: others.length < folding.toggled.length ? others : [...others, fold.key] });
  };
  const pick = (row: Row, passing: boolean): void => {
    if (!row.heading) selection.select({ object, offset: row.offset }, passing);
    else if (!passing) toggle(row);
  };
  const length = (object === undefined ? summary.value?.output : summary.value?.objects[object])?.bytes ?? 0;

  return (
    <div
      class="listing column"
      style={{ "--digits": String(length >> 2).length, "--origin-digits": String(summary.value?.linked).length }}
    >
      <div class="toolbar">
        {children}
        <Search object={object} label={compact ? "Search this input" : "Search"} />
        {!compact && <Toggles />}
        {!compact && (
          <select
            aria-label="Folding"
            value={folding.level}
            onChange={(event) => setFolding({ level: event.currentTarget.value as FoldLevel, toggled: [] })}
          >
            {LEVELS.map(([level, title]) => (
              <option key={level} value={level}>
                {title}
              </option>
            ))}
          </select>
        )}
      </div>
      <RowList
        label={label}
        class={classes("mono", style.words && "with-words", object === undefined && !summary.value?.ok && "stale")}
        rowHeight={style.words ? 62 : 20}
        fetch={(session, start, length) => session.rows(object, folding, style, start, length)}
        rowClass={(row) => row.heading && "section"}
        keys={[object, folding, style]}
        reveal={reveal}
        isSelected={(row) => !row.heading && row.offset === selected}
        onPick={pick}
        onKey={(row, key) => key === (row.fold?.closed ? "ArrowRight" : "ArrowLeft") && toggle(row)}
        empty="No instructions could be read."
      >
        {(row) => <RowFace row={row} object={object} onToggle={() => toggle(row)} />}
      </RowList>
    </div>
  );
}

function Toggles(): JSX.Element {
  const { preferences } = useStore();
  const style = preferences.listing.value;
  return (
    <div class="toggles">
      {TOGGLES.map(([name, title, help]) => (
        <button
          key={name}
          class="button"
          title={help}
          aria-pressed={style[name]}
          onClick={() => (preferences.listing.value = { ...style, [name]: !style[name] })}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

function RowFace({ row, object, onToggle }: { row: Row; object?: number; onToggle: () => void }): JSX.Element {
  const { heading, fold, offset, depth, tokens, words, tags, origin, copies, fate } = row;
  const toggle = (event: Event): void => {
    event.stopPropagation();
    onToggle();
  };
  return (
    <>
      <span class="offset">{!heading && offset}</span>
      <span class="origin">
        {origin !== undefined && <Badge object={origin} />}
        {copies > 1 && <small title={`${count(copies)} input IDs are folded into this one`}>×{copies}</small>}
        {fate && fate !== "kept" && <span class={`swatch ${fate}`} role="img" aria-label={fate} title={fate} />}
      </span>
      <span class="fold" style={{ marginLeft: `${depth * 12}px` }} onClick={fold && toggle}>
        {fold && (fold.closed ? <ChevronRight /> : <ChevronDown />)}
      </span>
      <span class={classes("instruction", fate)}>
        <span>
          {heading ? <span class="heading">{heading}</span> : <Tokens tokens={tokens} object={object} />}
          <Chips words={tags} />
          {fold && (fold.closed || heading) && (
            <small class="fold-size">
              {plural(fold.rows, offset === 0 ? "word" : "instruction")}
              {fold.closed && ", folded"}
            </small>
          )}
        </span>
        {words.length > 0 && <Words words={words} />}
      </span>
    </>
  );
}
