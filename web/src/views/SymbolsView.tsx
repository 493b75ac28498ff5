import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Spot, SymbolRow } from "#core";
import { useStore } from "../state/store";
import { Badge, ObjectName } from "../ui/Badge";
import { Filter } from "../ui/controls";
import { classes, count } from "../ui/format";
import Graph from "../ui/Graph";
import { RowList } from "../ui/RowList";
import { useQuery } from "../ui/useAnswer";

export default function SymbolsView(): JSX.Element {
  const { link, selection } = useStore();
  const [search, setSearch] = useState("");
  const active = link.activeObject.value;
  const graph = useQuery((session) => session.symbol_graph(active), [active]);
  const isSelected = ({ object, id }: Spot): boolean => selection.spotIn(object)?.id === id;
  return (
    <div class="symbols column">
      <figure class="symbol-graph">
        <figcaption class="muted">
          An arrow goes from an object to one that defines what it imports.
          {!!graph?.omitted &&
            ` Drawn: the open input and its first neighbours, without ${count(graph.omitted)} other objects.`}
        </figcaption>
        {graph && <Graph graph={graph} label="Objects and their imports" />}
      </figure>
      <div class="toolbar">
        <Filter label="Filter symbols" placeholder="Symbol or file name" onInput={setSearch} />
      </div>
      <div class="table-head heading" aria-hidden>
        <span>Symbol</span>
        <span>State</span>
        <span>Defined in</span>
        <span>Imported by</span>
      </div>
      <RowList
        key={search}
        label="Symbols"
        class="table"
        rowHeight={28}
        fetch={(session, start, length) => session.symbols(search, start, length)}
        keys={[]}
        isSelected={({ definers, importers }) => [...definers.rows, ...importers.rows].some(isSelected)}
        onPick={({ definers, importers }, passing) => selection.select(definers.rows[0] ?? importers.rows[0], passing)}
        empty={search ? "No symbol matches." : "These objects export and import nothing."}
      >
        {(row) => <Cells row={row} />}
      </RowList>
    </div>
  );
}

function Cells({ row }: { row: SymbolRow }): JSX.Element {
  const { name, demangled, signature, state, is_fault, definers, importers, users } = row;
  return (
    <>
      <span class="cell" title={`${name}\n${signature}`}>
        <code class="clip symbol-name">{demangled ?? name}</code>
        <code class="clip muted wide-only">{signature}</code>
      </span>
      <span class="cell">
        <span class={classes("chip", is_fault && "bad")}>{state}</span>
      </span>
      <Holders holders={definers} />
      <Holders holders={importers} users={users} />
    </>
  );
}

function Holders({ holders, users }: { holders: SymbolRow["definers"]; users?: string[] }): JSX.Element {
  const { selection } = useStore();
  const { rows, total } = holders;
  const Face = total === 1 ? ObjectName : Badge;
  const pick = (event: Event, target: Spot): void => {
    event.stopPropagation();
    selection.select(target);
  };
  return (
    <span class="cell">
      {rows.map((target, index) => (
        <span key={index} class="member id" onClick={(event) => pick(event, target)}>
          <Face object={target.object} />
        </span>
      ))}
      {total > rows.length && <span class="muted">+{count(total - rows.length)}</span>}
      {users && (
        <code class="clip muted wide-only" title={users.join("\n")}>
          {users.join(" ")}
        </code>
      )}
    </span>
  );
}
