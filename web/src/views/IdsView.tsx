import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { IdFilter, IdKind, IdRow } from "#core";
import { useStore } from "../state/store";
import { Badge } from "../ui/Badge";
import { Filter, Segmented } from "../ui/controls";
import { count, roughly, size } from "../ui/format";
import { plain } from "../ui/Prose";
import { RowList } from "../ui/RowList";
import { useAnswer, useQuery } from "../ui/useAnswer";

const FILTERS: [IdFilter, string, string][] = [
  ["merged", "Merged", "No two input IDs became one."],
  ["apart", "Kept apart", "No look-alikes were kept apart."],
  ["dropped", "Dropped", "Nothing was dropped."],
  ["all", "All", "The module has no IDs."],
];

export default function IdsView(): JSX.Element {
  const { link, selection } = useStore();
  const overview = useQuery((session) => session.id_overview());
  const [chosen, setChosen] = useState<IdFilter>();
  const [search, setSearch] = useState("");
  const filter = chosen ?? (overview?.merged === 0 ? "all" : "merged");
  const focus = selection.focus.value;
  const reveal = useAnswer(async () => {
    const spot = focus?.output ?? focus?.source;
    const row = spot && (await link.ask((session) => session.id_index(filter, search, spot)));
    return row === undefined ? undefined : { row };
  }, [focus?.of, filter]);
  const choices = FILTERS.map(([value, title]): [IdFilter, JSX.Element] => [
    value,
    <>
      {title} <span class="muted figures wide-only">{overview && roughly(overview[value])}</span>
    </>,
  ]);
  return (
    <div class="ids column">
      {overview && <Funnel kinds={overview.kinds} />}
      <div class="toolbar">
        <Segmented label="Which IDs" choices={choices} value={filter} onChange={setChosen} />
        <Filter label="Filter IDs" placeholder="Name, %id or opcode" onInput={setSearch} />
      </div>
      <div class="table-head heading" aria-hidden>
        <span>{filter === "dropped" ? "Input ID" : "Output ID"}</span>
        <span class="wide-only">What it is</span>
        <span>{filter === "dropped" ? "From" : filter === "apart" ? "Why" : "Input IDs"}</span>
        <span class="cell end">Saved</span>
      </div>
      <RowList
        key={`${filter} ${search}`}
        label="IDs"
        class="table"
        rowHeight={28}
        fetch={(session, start, length) => session.ids(filter, search, start, length)}
        keys={[]}
        reveal={reveal}
        isSelected={({ target }) => selection.spotIn(target.object)?.id === target.id}
        onPick={({ target }, passing) => selection.select(target, passing)}
        empty={search ? "No ID here matches." : FILTERS.find(([value]) => value === filter)![2]}
      >
        {(row) => <Cells row={row} />}
      </RowList>
    </div>
  );
}

function Cells({ row: { target, label, what, members, copies, saved, reason } }: { row: IdRow }): JSX.Element {
  return (
    <>
      <span class="cell">
        <code class="clip token-result">{label}</code>
        {label !== `%${target.id}` && <small class="muted figures">{target.id}</small>}
      </span>
      <code class="clip wide-only" title={what}>
        {what}
      </code>
      <span class="cell" title={reason}>
        {members.map(({ object, label: typed }, index) => (
          <span key={index} class="member">
            <Badge object={object} />
            {!reason && <code>{typed}</code>}
          </span>
        ))}
        {copies > members.length && <span class="muted">+{count(copies - members.length)}</span>}
        {reason && <span class="clip">{plain(reason)}</span>}
      </span>
      <span class="cell end muted figures">{saved > 0 && size(saved)}</span>
    </>
  );
}

/** For each kind of ID: how many went in, and what became of them. */
function Funnel({ kinds }: { kinds: IdKind[] }): JSX.Element {
  return (
    <figure class="funnel" aria-label="What became of the input IDs">
      {kinds.map(({ title, kept, merged, dropped }) => (
        <div key={title}>
          <p class="muted clip">{title}</p>
          <p class="figures">
            {roughly(kept + merged + dropped)} → <b>{roughly(kept)}</b>
          </p>
          <div class="funnel-bar" role="img" aria-label={`${kept} kept, ${merged} merged, ${dropped} dropped`}>
            {Object.entries({ kept, merged, dropped }).map(
              ([fate, ids]) =>
                ids > 0 && (
                  <span
                    key={fate}
                    class={`swatch ${fate}`}
                    style={{ flexGrow: ids }}
                    data-tip={`${count(ids)} ${fate}`}
                  />
                ),
            )}
          </div>
        </div>
      ))}
    </figure>
  );
}
